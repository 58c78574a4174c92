import { naming } from "./dump-error";
import { parseYaml } from "./parse-yaml";
import { readFileText } from "./read-text";

/** The documents of one YAML file that are not empty, read with the limits and the messages of a dump. */
export const readYamlFile = (file: string): Promise<unknown[]> =>
  naming(file, async () => parseYaml((await readFileText(file)).text).documents.filter((document) => document != null));
