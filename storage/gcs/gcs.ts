import { CopiedParts } from "../objects/copied-parts.ts";
import { ObjectStorage } from "../objects/object-storage.ts";
import { JsonApi } from "./api.ts";
import { GcsObjects } from "./objects.ts";

/** Google Cloud Storage. A path is `gs://BUCKET/NAME`. */
export class GcsStorage extends ObjectStorage {
  constructor(environment: NodeJS.ProcessEnv = process.env) {
    const objects = new GcsObjects(new JsonApi(environment));
    super(objects, new CopiedParts(objects));
  }
}
