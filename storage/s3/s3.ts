import type { S3Spec } from "../../api/spec/s3.ts";
import { ObjectStorage } from "../objects/object-storage.ts";
import { Connection } from "./connection.ts";
import { S3Objects } from "./objects.ts";
import { Uploads } from "./uploads.ts";

/** A server that speaks S3. It must honour `If-None-Match` on a PUT. */
export class S3Storage extends ObjectStorage {
  constructor(settings: S3Spec = {}) {
    const connection = new Connection(settings);
    const objects = new S3Objects(connection);
    super(objects, new Uploads(connection, objects));
  }
}
