import { openApiDocument } from "@/lib/api/openapi";
import { configJsonSchema } from "./config-json-schema";
import { printJson } from "./terminal";

export const printSchema = (name: "openapi" | "config"): void =>
  printJson(name === "openapi" ? openApiDocument() : configJsonSchema());
