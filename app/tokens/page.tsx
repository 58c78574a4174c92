import { page } from "@/app/_server/access";
import { withPolled } from "@/app/_server/prefetched";
import { tokensOptions } from "@/components/tokens/token-api";
import { TokensPage } from "@/components/tokens/tokens-page";

export default page(({ me, tokens }) =>
  withPolled(tokensOptions.queryKey, () => tokens.list(), <TokensPage me={me} />),
);
