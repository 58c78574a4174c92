import { statusRoute } from "@/app/_server/access";
import { refusal } from "@/lib/api/problem";

export const { GET, POST, PUT, PATCH, DELETE } = statusRoute((site, { url, headers }) => {
  const response = site.respond(new URL(url).pathname, headers.get("if-none-match"));
  if (!response) throw refusal(404, "Not found", "The status page has no such document.");
  return response;
});
