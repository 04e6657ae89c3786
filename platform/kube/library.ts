/** All that is used of the Kubernetes client. Imported whole, it would bring a generated class for each kind of object. */
export { Exec, HttpMethod, KubeConfig, RequestContext, Watch } from "@kubernetes/client-node";
/** The client configures its connections for this library. */
export { type Dispatcher, request } from "undici";
