ARG BASE=node:24-slim

# What is built is the same for every processor, so it is built on the builder's own.
FROM --platform=$BUILDPLATFORM $BASE AS build
WORKDIR /src
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build

# One image is the operator, the AppMaster and the worker; its first argument says which.
FROM $BASE
COPY --from=build /src/dist /app
USER 1000:1000
WORKDIR /app
ENTRYPOINT ["node", "/app/mapreduce.mjs"]
