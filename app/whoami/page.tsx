import { signedInPage } from "@/app/_server/access";
import { WhoAmIPage } from "@/components/account/who-am-i-page";

export default signedInPage((me) => <WhoAmIPage me={me} />);
