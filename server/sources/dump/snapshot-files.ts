import { z } from "zod";
import { count, listNames } from "@/lib/api/words";
import { numberAt } from "@/lib/kube/fields";
import { keyOf } from "@/lib/kube/identity";
import type { Fields, KubeObject } from "@/lib/kube/object";
import { DumpError } from "./dump-error";
import { extractObjects } from "./extract-objects";
import { headerFile, objectsFile, SNAPSHOT_VERSION, type Capture, type SnapshotHeader } from "./snapshot-format";

function parse<File>(schema: z.ZodType<File>, document: Fields): File {
  const version = numberAt(document, "refloatSnapshot") ?? 0;
  if (version > SNAPSHOT_VERSION) {
    throw new DumpError(
      `a newer Refloat wrote this snapshot, in format ${version}. This one reads up to format ${SNAPSHOT_VERSION}: upgrade it.`,
    );
  }
  const { data, error } = schema.safeParse(document);
  if (!error) return data;
  const places = error.issues.map(({ path }) => z.core.toDotPath(path));
  throw new DumpError(`the snapshot is damaged at ${listNames(places)}`);
}

const incomplete = (lack: string) => new DumpError(`the snapshot is incomplete: ${lack}. Copy or take it again.`);

/** Gathers the files of one snapshot, whatever they are called. A part is never given out as the whole. */
export class SnapshotFiles {
  private id?: string;
  private readonly headers = new Map<string, SnapshotHeader>();
  private readonly objects = new Map<string, Map<string, KubeObject>>();

  add(document: Fields): void {
    const file = "objects" in document ? parse(objectsFile, document) : parse(headerFile, document);
    if (file.id !== (this.id ??= file.id))
      throw new DumpError("belongs to another snapshot than the files before it. Give each its own --snapshot.");
    const objects = this.objects.get(file.managementCluster) ?? new Map<string, KubeObject>();
    this.objects.set(file.managementCluster, objects);
    if ("sight" in file) this.headers.set(file.managementCluster, file);
    else for (const object of extractObjects({ documents: [file.objects] })) objects.set(keyOf(object), object);
  }

  /** `isWholeFolder`: the caller did not pick out the folder of one management cluster, so none may be absent. */
  captures(isWholeFolder: boolean): Capture[] {
    const listed = isWholeFolder ? [...this.headers.values()].flatMap((header) => header.managementClusters) : [];
    return [...new Set([...listed, ...this.objects.keys()])].map((name) => {
      const header = this.headers.get(name);
      if (!header) throw incomplete(`it lacks the snapshot.json of ${name}`);
      const { capturedAt, context, apiHost, sight, patienceMilliseconds: patience, objectCount } = header;
      const logs = header.logs && new Map(Object.entries(header.logs));
      const objects = [...(this.objects.get(name)?.values() ?? [])];
      if (objects.length !== objectCount)
        throw incomplete(`${name} should have ${count(objectCount, "object")}, and has ${objects.length}`);
      return { name, capturedAt, context, apiHost, syncStatus: sight, patience, objects, logs };
    });
  }
}
