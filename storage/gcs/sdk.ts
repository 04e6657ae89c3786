/** All that is used of Google's library. Only a job that has a gs:// path loads it. */
export { GoogleAuth } from "google-auth-library";
