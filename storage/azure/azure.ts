import { CopiedParts } from "../objects/copied-parts.ts";
import { ObjectStorage } from "../objects/object-storage.ts";
import { Account } from "./account.ts";
import { Blobs } from "./blobs.ts";

/** Azure Blob Storage. A path is `az://CONTAINER/NAME`, in the account that the environment names. */
export class AzureStorage extends ObjectStorage {
  constructor(environment: NodeJS.ProcessEnv = process.env) {
    const blobs = new Blobs(new Account(environment));
    super(blobs, new CopiedParts(blobs));
  }
}
