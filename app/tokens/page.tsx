import { page } from "@/app/_server/access";
import { Prefetched } from "@/app/_server/prefetched";
import { tokensOptions } from "@/components/account/token-api";
import { TokensPage } from "@/components/account/tokens-page";

export default page(({ me }) => (
  <Prefetched polled={[tokensOptions]}>
    <TokensPage me={me} />
  </Prefetched>
));
