import { VolumeStorage } from "../../storage/volume.ts";
import { commitSuite } from "../harness/commit-suite.ts";
import { Folder } from "../harness/folder.ts";

commitSuite(async () => ({ storage: new VolumeStorage(), path: Folder.temporary().path }));
