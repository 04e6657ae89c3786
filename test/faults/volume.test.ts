import { VolumeStorage } from "../../storage/volume/volume.ts";
import { Folder } from "../harness/folder.ts";
import { storageSuite } from "../harness/storage-suite.ts";

storageSuite(async () => ({ storage: new VolumeStorage(), path: Folder.temporary().path }), "call");
