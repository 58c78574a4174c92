import { page } from "@/app/_server/access";
import { Prefetched } from "@/app/_server/prefetched";
import { tokensOptions } from "@/components/tokens/token-api";
import { TokensPage } from "@/components/tokens/tokens-page";

export default page(({ me }) => (
  <Prefetched polled={[tokensOptions]}>
    <TokensPage me={me} />
  </Prefetched>
));
