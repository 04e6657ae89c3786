/** One operation of WebHDFS. */
export interface Call {
  method: "GET" | "PUT" | "DELETE";
  op: string;
  path: string;
  params?: Record<string, string | number | boolean>;
}
