/** All that is used of Azure's libraries. Only a job that has an az:// path loads them. */
export { DefaultAzureCredential } from "@azure/identity";
export { BlobServiceClient, StorageSharedKeyCredential } from "@azure/storage-blob";
