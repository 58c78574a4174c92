import { naming } from "./dump-error";
import { parseYaml } from "./parse-yaml";
import { readFileText } from "./read-text";

/** The documents of one YAML file that are not empty, read with the limits and the messages of a dump. */
export const readYamlFile = (file: string): Promise<{ text: string; documents: unknown[] }> =>
  naming(file, async () => {
    const { text } = await readFileText(file);
    return { text, documents: parseYaml(text).documents.filter((document) => document != null) };
  });
