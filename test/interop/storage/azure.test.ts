import { BlobServiceClient, ContainerSASPermissions, StorageSharedKeyCredential } from "@azure/storage-blob";
import { expect, it } from "vitest";
import { Account } from "../../../storage/azure/account.ts";
import { AzureStorage } from "../../../storage/azure/azure.ts";
import { Blobs } from "../../../storage/azure/blobs.ts";
import { Outage } from "../../../storage/outage/outage.ts";
import { ODD_NAMES, storageSuite } from "../../harness/storage-suite.ts";
import { freeAddress, startAzurite } from "./servers.ts";
import { expectCheckpointToWork, expectOneProcessForAllSplits, expectSameAsOnVolume } from "./whole-job.ts";

const variables = await startAzurite();
Object.assign(process.env, variables, { AZURE_STORAGE_CONNECTION_STRING: "" });
const {
  AZURE_STORAGE_ACCOUNT: account,
  AZURE_STORAGE_KEY: key,
  AZURE_STORAGE_SERVICE_ENDPOINT: endpoint,
} = variables;
const service = new BlobServiceClient(endpoint, new StorageSharedKeyCredential(account, key));
const storage = new AzureStorage();
let places = 0;

async function makePlace() {
  const container = `container-${places++}`;
  await service.createContainer(container);
  await storage.makeFolder(`az://${container}/place`);
  return { storage, path: `az://${container}/place`, container };
}

// A page has 5,000 names, which would take the emulator minutes. The test of pages below asks for small ones.
storageSuite(
  makePlace,
  "change",
  0,
  ODD_NAMES.filter((name) => !name.includes("\\")),
);

it.each([
  ["gives a job the same bytes as a volume, through killed AppMasters", expectSameAsOnVolume],
  ["holds a checkpoint and a table of partitions", expectCheckpointToWork],
  ["runs the maps of one file in one process", expectOneProcessForAllSplits],
])("%s", async (_, check) => {
  await check(await makePlace());
});

it("lists page by page", async () => {
  const { path } = await makePlace();
  for (const name of "abcde") await storage.write(`${path}/${name}`, "");
  const pages = [];
  for await (const page of new Blobs(new Account(variables)).pages(`${path}/`, {
    isShallow: true,
    maxKeys: 2,
  }))
    pages.push(page.map(({ name }) => name).join(""));
  expect(pages).toEqual(["ab", "cd", "e"]);
});

it("never takes a file for a folder", async () => {
  const { path } = await makePlace();
  await storage.write(`${path}/file`, "kept");
  await storage.makeFolder(`${path}/file`);
  await storage.removeIfEmpty(`${path}/file`);
  expect(String(await storage.read(`${path}/file`))).toBe("kept");
});

it("signs in with a connection string or a token", async () => {
  const { path, container } = await makePlace();
  const permissions = ContainerSASPermissions.parse("rl");
  const url = await service
    .getContainerClient(container)
    .generateSasUrl({ permissions, expiresOn: new Date(Date.now() + 600_000) });
  const reader = new AzureStorage({
    ...variables,
    AZURE_STORAGE_KEY: "",
    AZURE_STORAGE_SAS_TOKEN: new URL(url).search,
  });
  const AZURE_STORAGE_CONNECTION_STRING = `DefaultEndpointsProtocol=http;AccountName=${account};AccountKey=${key};BlobEndpoint=${endpoint}\n`;
  await new AzureStorage({ AZURE_STORAGE_CONNECTION_STRING }).write(`${path}/file`, "text");
  expect(String(await reader.read(`${path}/file`))).toBe("text");
  await expect(reader.write(`${path}/file`, "")).rejects.toThrow(
    /403.*AuthorizationPermissionMismatch.*Check the key/,
  );
});

it("names what is wrong, and waits for a server that is away", async () => {
  const listWith = (changes, path = "az://absent/a") =>
    new AzureStorage({ ...variables, ...changes }).list(path);
  await expect(listWith({})).rejects.toThrow(/ContainerNotFound.*Create the container/);
  await expect(listWith({}, "az://absent/a\\b")).rejects.toThrow("backslash");
  await expect(listWith({ AZURE_STORAGE_ACCOUNT: "" })).rejects.toThrow("needs a storage account");
  await expect(listWith({ AZURE_STORAGE_CONNECTION_STRING: "secret" })).rejects.toThrow(
    "is no connection string",
  );
  const AZURE_STORAGE_SERVICE_ENDPOINT = `http://${await freeAddress()}/${account}`;
  await expect(listWith({ AZURE_STORAGE_SERVICE_ENDPOINT })).rejects.toBeInstanceOf(Outage);
});
