import { redirect } from "next/navigation";
import { openPage } from "@/app/_server/access";
import { WhoAmIPage } from "@/components/account/who-am-i-page";

export default openPage(({ me }) => (me ? <WhoAmIPage me={me} /> : redirect("/sign-in?returnTo=%2Fwhoami")));
