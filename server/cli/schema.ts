import { queryApi } from "@/server/http/query-api";
import { configJsonSchema } from "./config-json-schema";
import { printJson } from "./terminal";

export const printSchema = (name: "openapi" | "config"): void =>
  printJson(name === "openapi" ? queryApi.openApi() : configJsonSchema());
