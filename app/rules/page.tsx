import { page } from "@/app/_server/access";
import { RuleReference } from "@/components/findings/rule-reference";

export default page(async ({ ask }) => <RuleReference {...await ask("/api/internal/rules", {})} />);
