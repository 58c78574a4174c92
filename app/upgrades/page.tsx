import { redirect } from "next/navigation";
import { page, type UrlProps } from "@/app/_server/access";
import { pathFromUpgrades } from "@/components/rollouts/rollouts-url";

export default page(async (_, { searchParams }: UrlProps) => redirect(pathFromUpgrades(await searchParams)));
