import { route, type Access } from "@/app/_server/access";
import { problemResponse } from "@/app/_server/responses";

const notFound = (_access: Access, request: Request) =>
  problemResponse({ status: 404, title: "Not found", detail: `There is no route ${new URL(request.url).pathname}.` });

export const { GET, POST, PUT, PATCH, DELETE } = route({
  GET: notFound,
  POST: notFound,
  PUT: notFound,
  PATCH: notFound,
  DELETE: notFound,
});
