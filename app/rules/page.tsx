import { page } from "@/app/_server/access";
import { RuleReference } from "@/components/rules/rule-reference";

export default page(async ({ readRuleReference }) => <RuleReference markdown={await readRuleReference()} />);
