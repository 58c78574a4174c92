import { z } from "zod";
import { isLabelKey, LONGEST_SELECTOR, selectorError } from "./selector-syntax";

export const labelKey = z.string().refine(isLabelKey, "expected the key of a label, such as team or example.com/env");

export const labelSelectorText = z
  .string()
  .max(LONGEST_SELECTOR, { abort: true })
  .superRefine((text, context) => {
    const error = selectorError(text);
    if (error) context.addIssue(error);
  })
  .describe("On the labels of Clusters, as kubectl takes it: team=web,env in (dev,test)");
