/** The fetchers have a process of their own, so that their work does not delay the timing of heartbeats. */
import { once } from "node:events";
import { fetchAtOnce } from "../../test/harness/fetchers.ts";

process.send?.("ready");
const [crowd] = await once(process, "message");
process.send?.(await fetchAtOnce(crowd), () => process.exit());
