# Generated from api/ by `npm run generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: mapreducecronjobs.mapreduce.dev
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: mapreduce.dev
  scope: Namespaced
  names:
    kind: MapReduceCronJob
    plural: mapreducecronjobs
    singular: mapreducecronjob
    shortNames:
      - mrcj
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Schedule
          type: string
          jsonPath: .spec.schedule
        - name: Timezone
          type: string
          jsonPath: .spec.timeZone
        - name: Phase
          type: string
          jsonPath: .status.phase
        - name: Last Schedule
          type: date
          jsonPath: .status.lastScheduleTime
        - name: Last Success
          type: date
          jsonPath: .status.lastSuccessfulTime
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
        - name: Message
          type: string
          jsonPath: .status.message
          priority: 1
      schema:
        openAPIV3Schema:
          type: object
          description: Makes a MapReduceJob at each time of a schedule.
          required:
            - spec
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              description: When to run what.
              type: object
              required:
                - schedule
                - jobTemplate
              properties:
                schedule:
                  type: string
                  minLength: 1
                  maxLength: 256
                  description: When to run, in cron's five fields, such as 0 2 * * *.
                timeZone:
                  description: "The zone of the schedule and of timeVars, such as Europe/Berlin. Default: UTC."
                  type: string
                  minLength: 1
                  maxLength: 253
                timeVars:
                  description: Variables that are made from the scheduled time, and merged over each job's vars.
                  type: object
                  maxProperties: 32
                  additionalProperties:
                    type: object
                    required:
                      - format
                    properties:
                      format:
                        type: string
                        minLength: 1
                        maxLength: 256
                        description: As in strftime, such as %Y-%m-%d.
                      offset:
                        description: Added to the scheduled time, such as -1d or -6h. A d is a day of the calendar.
                        type: string
                        maxLength: 8
                        pattern: ^[+-]?\d{1,5}[dhms]$
                concurrencyPolicy:
                  description: "What to do if the last job still runs: run beside it, wait for it, or delete it. Default:
                    Forbid."
                  type: string
                  enum:
                    - Allow
                    - Forbid
                    - Replace
                startingDeadlineSeconds:
                  description: "A time whose job could not be made within this long is left out. Default: no limit."
                  type: integer
                  minimum: 0
                  maximum: 2147483647
                suspend:
                  description: Make no jobs until this is false again. Those that run go on.
                  type: boolean
                successfulJobsHistoryLimit:
                  description: "How many jobs that succeeded are kept. Default: 3."
                  type: integer
                  minimum: 0
                  maximum: 2147483647
                failedJobsHistoryLimit:
                  description: "How many jobs that failed are kept. Default: 1."
                  type: integer
                  minimum: 0
                  maximum: 2147483647
                jobTemplate:
                  type: object
                  required:
                    - spec
                  description: The job to make at each time.
                  properties:
                    metadata:
                      description: The labels and annotations of each job.
                      type: object
                      properties:
                        labels:
                          type: object
                          additionalProperties:
                            type: string
                        annotations:
                          type: object
                          additionalProperties:
                            type: string
                    spec:
                      type: object
                      required:
                        - input
                        - output
                      description: As the spec of a MapReduceJob, but without after. It may be edited.
                      properties:
                        input:
                          minItems: 1
                          maxItems: 10000
                          type: array
                          description: What the job reads, in order.
                          items:
                            type: object
                            required:
                              - path
                            properties:
                              path:
                                type: string
                                minLength: 1
                                maxLength: 4096
                                description: A file, a folder (read recursively) or a glob. Listing skips names that start with _ or a dot,
                                  unless hidden is set.
                              s3:
                                description: "For an s3:// or s3a:// path: where the bucket is, and how to sign in."
                                type: object
                                properties:
                                  endpoint:
                                    description: "The server's URL, such as http://minio:9000. Default: AWS_ENDPOINT_URL, or else Amazon S3."
                                    type: string
                                    maxLength: 1024
                                    pattern: ^https?:\/\/[^/@?#\s]+(\/[^@?#\s]*)?$
                                  region:
                                    description: "The bucket's region. Default: the AWS SDK's, or else us-east-1. A redirect to another is
                                      followed."
                                    type: string
                                    minLength: 1
                                    maxLength: 253
                                  pathStyle:
                                    description: "Name the bucket in the URL's path, and not in its host. Default: true with an endpoint."
                                    type: boolean
                                  secretName:
                                    description: "A Secret with AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and, if needed, AWS_SESSION_TOKEN.
                                      Default, and always on one machine: the AWS SDK's usual credentials."
                                    type: string
                                    minLength: 1
                                    maxLength: 253
                                    pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                  anonymous:
                                    description: Sign no request, as for a public bucket.
                                    type: boolean
                                  requesterPays:
                                    description: Agree to pay for the requests, where the bucket asks for that.
                                    type: boolean
                                  kmsKeyId:
                                    description: The KMS key, by id, alias or ARN, with which the server encrypts all that is written.
                                    type: string
                                    minLength: 1
                                    maxLength: 2048
                              name:
                                description: What the module sees as ctx.input.name.
                                type: string
                                minLength: 1
                                maxLength: 253
                              subfolders:
                                description: "What to do with a folder inside a folder that the path names. Default: read."
                                type: string
                                enum:
                                  - read
                                  - skip
                                  - refuse
                              hidden:
                                description: Also list names that start with _ or a dot, but never a job's bookkeeping, such as _SUCCESS.
                                type: boolean
                              allowEmpty:
                                description: "Whether the entry may hold no file. With true, the path need not match anything. Default: a
                                  warning."
                                type: boolean
                              partitions:
                                description: "Add the name=value folders below the path to each row, as strings or null. Default: a warning if
                                  there are any."
                                type: boolean
                              format:
                                description: "How files are cut into records. Default: text."
                                type: string
                                enum:
                                  - text
                                  - csv
                                  - jsonl
                                  - json
                                  - parquet
                                  - avro
                                  - sequencefile
                                  - records
                                  - warc
                                  - file
                              compression:
                                description: "How the files are compressed, whatever their suffixes say. With none, their bytes are read as
                                  they are, even if they look like an archive or another format. Default: by
                                  each file's suffix."
                                type: string
                                enum:
                                  - none
                                  - gzip
                                  - bzip2
                                  - deflate
                                  - zstd
                                  - snappy
                                  - xz
                                  - lz4
                              encoding:
                                description: "How text is stored, as a WHATWG label such as utf-16 or windows-1252. Default: utf-8."
                                type: string
                                minLength: 1
                                maxLength: 253
                              csv:
                                description: The options of the format csv.
                                type: object
                                properties:
                                  delimiter:
                                    description: "What stands between cells. Default: a comma."
                                    type: string
                                    minLength: 1
                                    maxLength: 256
                                    pattern: ^[^"\r\n]+$
                                  quote:
                                    description: 'What encloses a cell, or "" if nothing does. Default: a double quote.'
                                    type: string
                                    pattern: ^[!-/:-@[-`{-~]?$
                                  escape:
                                    description: "What stands before a quote that is text, such as a backslash. Without quotes, it escapes any
                                      character. Default: a quote is doubled."
                                    type: string
                                    pattern: ^[!-/:-@[-`{-~]?$
                                  comment:
                                    description: "Skip the lines that start with this, such as #."
                                    type: string
                                    minLength: 1
                                    maxLength: 256
                                  header:
                                    description: "Whether the first row names the columns. Default: true, unless columns is set."
                                    type: boolean
                                  columns:
                                    description: The columns' names, in order. With neither these nor a header, a row is an array.
                                    minItems: 1
                                    maxItems: 20000
                                    type: array
                                    items:
                                      type: string
                                      maxLength: 1024
                                  skipRows:
                                    description: How many rows to skip before the header, blank ones and comments included.
                                    type: integer
                                    minimum: 0
                                    maximum: 2147483647
                              parquet:
                                description: The options of the format parquet.
                                type: object
                                properties:
                                  columns:
                                    description: "The columns to read. One that only some files have is null in the others. Default: all."
                                    minItems: 1
                                    maxItems: 20000
                                    type: array
                                    items:
                                      type: string
                                      maxLength: 1024
                                  binaryAsString:
                                    description: Read binary columns that have no mark as text, as Impala and old Hive wrote it.
                                    type: boolean
                              recordDelimiter:
                                description: "For text: what ends a record, in place of LF, CRLF and CR."
                                type: string
                                minLength: 1
                                maxLength: 256
                              linesPerSplit:
                                description: Give each map task this many lines of one file.
                                type: integer
                                minimum: 1
                                maximum: 2147483647
                        output:
                          type: object
                          required:
                            - path
                          description: Where the job writes.
                          properties:
                            path:
                              type: string
                              minLength: 1
                              maxLength: 4096
                              description: The folder that receives the part files and _SUCCESS.
                            s3:
                              description: "For an s3:// or s3a:// path: where the bucket is, and how to sign in."
                              type: object
                              properties:
                                endpoint:
                                  description: "The server's URL, such as http://minio:9000. Default: AWS_ENDPOINT_URL, or else Amazon S3."
                                  type: string
                                  maxLength: 1024
                                  pattern: ^https?:\/\/[^/@?#\s]+(\/[^@?#\s]*)?$
                                region:
                                  description: "The bucket's region. Default: the AWS SDK's, or else us-east-1. A redirect to another is
                                    followed."
                                  type: string
                                  minLength: 1
                                  maxLength: 253
                                pathStyle:
                                  description: "Name the bucket in the URL's path, and not in its host. Default: true with an endpoint."
                                  type: boolean
                                secretName:
                                  description: "A Secret with AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and, if needed, AWS_SESSION_TOKEN.
                                    Default, and always on one machine: the AWS SDK's usual credentials."
                                  type: string
                                  minLength: 1
                                  maxLength: 253
                                  pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                anonymous:
                                  description: Sign no request, as for a public bucket.
                                  type: boolean
                                requesterPays:
                                  description: Agree to pay for the requests, where the bucket asks for that.
                                  type: boolean
                                kmsKeyId:
                                  description: The KMS key, by id, alias or ARN, with which the server encrypts all that is written.
                                  type: string
                                  minLength: 1
                                  maxLength: 2048
                            format:
                              description: "How records are written. Default: text."
                              type: string
                              enum:
                                - text
                                - csv
                                - jsonl
                                - parquet
                                - records
                            csv:
                              description: The options of the format csv.
                              type: object
                              properties:
                                delimiter:
                                  description: "What stands between cells. Default: a comma."
                                  type: string
                                  minLength: 1
                                  maxLength: 256
                                  pattern: ^[^"\r\n]+$
                                header:
                                  description: "Start each part with the columns' names. Default: true."
                                  type: boolean
                                columns:
                                  description: "The columns' names, in order. Default: the fields of each part's first row."
                                  minItems: 1
                                  maxItems: 20000
                                  type: array
                                  items:
                                    type: string
                                    maxLength: 1024
                                escapeFormulas:
                                  description: Put an apostrophe before text that a spreadsheet would run as a formula.
                                  type: boolean
                            parquet:
                              description: The options of the format parquet.
                              type: object
                              properties:
                                columns:
                                  description: "The columns, in order. Default: those of the input in a copy, or else the fields of each part's
                                    first row, typed by their values."
                                  minItems: 1
                                  maxItems: 20000
                                  type: array
                                  items:
                                    type: object
                                    required:
                                      - name
                                      - type
                                    properties:
                                      name:
                                        type: string
                                        minLength: 1
                                        maxLength: 1024
                                        description: The field of each row that it holds.
                                      type:
                                        type: string
                                        enum:
                                          - string
                                          - boolean
                                          - int32
                                          - int64
                                          - float
                                          - double
                                          - decimal
                                          - bytes
                                          - date
                                          - timestamp
                                          - localTimestamp
                                          - json
                                        description: What it holds, besides nulls.
                                      scale:
                                        description: "For decimal: the digits after the point."
                                        type: integer
                                        minimum: 0
                                        maximum: 38
                                      list:
                                        description: Each cell is a list of this type.
                                        type: boolean
                            compression:
                              description: "How the parts are compressed. Their names get the usual suffix, except in parquet and records,
                                which compress inside. Default: none, or for parquet snappy."
                              type: string
                              enum:
                                - none
                                - gzip
                                - deflate
                                - zstd
                                - snappy
                            separator:
                              description: "For text: what stands between key and value. Default: a tab."
                              type: string
                              maxLength: 256
                            suffix:
                              description: What ends each part's name, before a compression's suffix, such as .parquet or .csv.
                              type: string
                              maxLength: 64
                              pattern: ^[\w.-]+$
                            omitEmptyParts:
                              description: Write no part for a task that has no records.
                              type: boolean
                            overwrite:
                              description: Replace the parts that an earlier job wrote here, once the new result is complete.
                              type: boolean
                            partitionBy:
                              description: These fields of each written row become name=value folders, as in Hive, and leave the row.
                              minItems: 1
                              maxItems: 16
                              type: array
                              items:
                                type: string
                                minLength: 1
                                maxLength: 253
                                pattern: ^[^_.]
                            overwritePartitions:
                              description: "In place of overwrite: replace the parts of each folder that gets rows, and keep all others."
                              type: boolean
                        module:
                          description: "The job's code: one JavaScript, TypeScript or Python module. A job without one sorts its input."
                          type: object
                          x-kubernetes-validations:
                            - rule: "[has(self.inline), has(self.path), has(self.configMap)].exists_one(x, x)"
                              message: set exactly one of inline, path and configMap
                          properties:
                            inline:
                              description: The module's source.
                              type: string
                              maxLength: 786432
                            path:
                              description: A file that holds the module's source.
                              type: string
                              minLength: 1
                              maxLength: 4096
                            configMap:
                              description: A ConfigMap that holds the module's source.
                              type: object
                              required:
                                - name
                              properties:
                                name:
                                  type: string
                                  minLength: 1
                                  maxLength: 253
                                  description: A ConfigMap in the job's namespace.
                                key:
                                  description: "One of its keys. Default: the only key."
                                  type: string
                                  minLength: 1
                                  maxLength: 253
                            language:
                              description: "javascript, which includes TypeScript, or python. Default: python if the path or key ends in
                                .py."
                              type: string
                              enum:
                                - javascript
                                - python
                            requirements:
                              description: "For Python: lines of a requirements file, which pip installs once for each pod."
                              maxItems: 5000
                              type: array
                              items:
                                type: string
                                minLength: 1
                                maxLength: 32768
                        steps:
                          description: "Each is one map and reduce. They run in order, and the last writes the output. Default: one."
                          minItems: 1
                          maxItems: 100
                          type: array
                          items:
                            type: object
                            required:
                              - name
                            properties:
                              name:
                                type: string
                                maxLength: 40
                                pattern: ^[A-Za-z_][A-Za-z0-9_]*$
                                description: The module's export of this name is an object that holds the step's functions. In Python it is a
                                  class.
                              from:
                                description: "The inputs and earlier steps that it reads, in order. Default: the step before, or for the first
                                  step all inputs, less what it broadcasts."
                                minItems: 1
                                maxItems: 10000
                                type: array
                                items:
                                  type: string
                                  minLength: 1
                                  maxLength: 253
                              broadcast:
                                description: Inputs and earlier steps that each task may read whole, through ctx.read(name).
                                maxItems: 10000
                                type: array
                                items:
                                  type: string
                                  minLength: 1
                                  maxLength: 253
                              repeat:
                                description: Makes this step the end of a loop.
                                type: object
                                required:
                                  - maxRounds
                                properties:
                                  maxRounds:
                                    type: integer
                                    minimum: 1
                                    maximum: 10000
                                    description: The most rounds. Without while, exactly so many run.
                                  while:
                                    description: A counter of the group user. Another round follows while its sum over a round is above `above`.
                                    type: string
                                    minLength: 1
                                    maxLength: 128
                                  above:
                                    description: "What the counter must exceed. Default: 0."
                                    type: number
                                  since:
                                    description: "The loop's first step. Default: this one."
                                    type: string
                                    maxLength: 40
                                    pattern: ^[A-Za-z_][A-Za-z0-9_]*$
                                  replaces:
                                    description: "What the last round's result stands in for, from the second round on. Default: the first entry
                                      of the first step's from."
                                    type: string
                                    minLength: 1
                                    maxLength: 253
                              module:
                                description: A module of the step's own, whose top level holds its functions.
                                type: object
                                x-kubernetes-validations:
                                  - rule: "[has(self.inline), has(self.path), has(self.configMap)].exists_one(x, x)"
                                    message: set exactly one of inline, path and configMap
                                properties:
                                  inline:
                                    description: The module's source.
                                    type: string
                                    maxLength: 786432
                                  path:
                                    description: A file that holds the module's source.
                                    type: string
                                    minLength: 1
                                    maxLength: 4096
                                  configMap:
                                    description: A ConfigMap that holds the module's source.
                                    type: object
                                    required:
                                      - name
                                    properties:
                                      name:
                                        type: string
                                        minLength: 1
                                        maxLength: 253
                                        description: A ConfigMap in the job's namespace.
                                      key:
                                        description: "One of its keys. Default: the only key."
                                        type: string
                                        minLength: 1
                                        maxLength: 253
                                  language:
                                    description: "javascript, which includes TypeScript, or python. Default: python if the path or key ends in
                                      .py."
                                    type: string
                                    enum:
                                      - javascript
                                      - python
                                  requirements:
                                    description: "For Python: lines of a requirements file, which pip installs once for each pod."
                                    maxItems: 5000
                                    type: array
                                    items:
                                      type: string
                                      minLength: 1
                                      maxLength: 32768
                              params:
                                description: Merged over the job's params, by top-level field.
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              image:
                                description: "The image of the step's workers. Default: the job's."
                                type: string
                                minLength: 1
                                maxLength: 253
                              map:
                                description: Merged over the job's map, by top-level field. It has the same fields, but for maxPods.
                                type: object
                                properties:
                                  command:
                                    description: A program and its arguments, which speaks Hadoop Streaming's protocol in place of the module's
                                      function.
                                    minItems: 1
                                    maxItems: 256
                                    type: array
                                    items:
                                      type: string
                                      maxLength: 32768
                                  tasksPerPod:
                                    description: "How many tasks a pod runs at once, each in its own process, sharing its resources. Default: 1."
                                    type: integer
                                    minimum: 1
                                    maximum: 64
                                  maxAttempts:
                                    description: "How often a task may fail. Default: 4."
                                    type: integer
                                    minimum: 1
                                    maximum: 100
                                  speculative:
                                    description: "Give stragglers a backup attempt. Default: true."
                                    type: boolean
                                  progressTimeoutSeconds:
                                    description: "Fail an attempt that makes no progress for this long; 0 is never. Default: 600."
                                    type: integer
                                    minimum: 0
                                    maximum: 2147483647
                                  resources:
                                    description: "The main container's resources. Default: requests of 500m CPU and 512Mi of memory."
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  podTemplate:
                                    description: A PodTemplateSpec for this role, merged after the job's.
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  combineCommand:
                                    description: A command that shortens a map's sorted output. It reads and prints as a reduce command does.
                                    minItems: 1
                                    maxItems: 256
                                    type: array
                                    items:
                                      type: string
                                      maxLength: 32768
                                  splitSize:
                                    description: "The input of one map task. Default: an eighth of the input, from 8Mi to 64Mi."
                                    minimum: 1
                                    maxLength: 32
                                    pattern: ^[0-9]+(\.[0-9]+)?([kMGTP]|[KMGTP]i)?$
                                    x-kubernetes-int-or-string: true
                                  sortBuffer:
                                    description: "The memory in which a map task sorts before it spills, from 1Ki to 1Gi. Default: 96Mi."
                                    minimum: 1
                                    maxLength: 32
                                    pattern: ^[0-9]+(\.[0-9]+)?([kMGTP]|[KMGTP]i)?$
                                    x-kubernetes-int-or-string: true
                                  concurrency:
                                    description: "How many calls of an async map may overlap in one task. Their order is kept. Default: 1."
                                    type: integer
                                    minimum: 1
                                    maximum: 10000
                                  batchSize:
                                    description: "How many records a call of mapBatch gets, or fewer at the end of a file or split. Default: 100."
                                    type: integer
                                    minimum: 1
                                    maximum: 100000
                                  callAttempts:
                                    description: "How often one call of map or mapBatch may throw, with growing waits, before its records are bad.
                                      Default: 1."
                                    type: integer
                                    minimum: 1
                                    maximum: 100
                                  callsPerSecond:
                                    description: A cap on the calls of map or mapBatch, for the whole job and retries included. With it,
                                      speculative defaults to false.
                                    type: number
                                    minimum: 0.001
                                  maxBadRecords:
                                    description: "How many records of the job may be skipped and saved, if they do not parse or make map throw.
                                      Default: 0."
                                    type: integer
                                    minimum: 0
                                    maximum: 2147483647
                                  maxFailedTasks:
                                    description: "How many map tasks may use up their attempts and be left out of the result. Default: 0."
                                    type: integer
                                    minimum: 0
                                    maximum: 1000000
                              reduce:
                                description: Merged over the job's reduce, by top-level field. It has the same fields, but for maxPods.
                                type: object
                                properties:
                                  command:
                                    description: A program and its arguments, which speaks Hadoop Streaming's protocol in place of the module's
                                      function.
                                    minItems: 1
                                    maxItems: 256
                                    type: array
                                    items:
                                      type: string
                                      maxLength: 32768
                                  tasksPerPod:
                                    description: "How many tasks a pod runs at once, each in its own process, sharing its resources. Default: 1."
                                    type: integer
                                    minimum: 1
                                    maximum: 64
                                  maxAttempts:
                                    description: "How often a task may fail. Default: 4."
                                    type: integer
                                    minimum: 1
                                    maximum: 100
                                  speculative:
                                    description: "Give stragglers a backup attempt. Default: true."
                                    type: boolean
                                  progressTimeoutSeconds:
                                    description: "Fail an attempt that makes no progress for this long; 0 is never. Default: 600."
                                    type: integer
                                    minimum: 0
                                    maximum: 2147483647
                                  resources:
                                    description: "The main container's resources. Default: requests of 500m CPU and 512Mi of memory."
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  podTemplate:
                                    description: A PodTemplateSpec for this role, merged after the job's.
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  tasks:
                                    description: "The number of reducers and of parts; 0 is a map-only job. Default: one per 128Mi of input."
                                    type: integer
                                    minimum: 0
                                    maximum: 20000
                              checkpoint:
                                description: The step's own codeVersion, in a job with a checkpoint.
                                type: object
                                properties:
                                  codeVersion:
                                    description: Stands in for the module, the commands and the image. While it stays the same, results are reused
                                      although those have changed.
                                    type: string
                                    minLength: 1
                                    maxLength: 253
                              sort:
                                description: As the sort of a job without steps.
                                type: object
                                properties:
                                  groupBy:
                                    description: How many leading elements of an array key partition and group. The rest order a group's values.
                                    type: integer
                                    minimum: 1
                                    maximum: 64
                                  order:
                                    description: "The direction of each element of the key, or of a key that is no array. Default: asc."
                                    maxItems: 64
                                    type: array
                                    items:
                                      type: string
                                      enum:
                                        - asc
                                        - desc
                                  total:
                                    description: Sort across parts too. The map first runs on a sample, from which the cut points are chosen.
                                    type: boolean
                              streaming:
                                description: As the streaming of a job without steps.
                                type: object
                                properties:
                                  map:
                                    description: The pipes of map.command.
                                    type: object
                                    properties:
                                      input:
                                        description: "How records reach the command. Default: text."
                                        type: string
                                        enum:
                                          - text
                                          - keyonlytext
                                          - rawbytes
                                          - typedbytes
                                      output:
                                        description: "How the command prints records. With jsonl, each line is a row. Default: text."
                                        type: string
                                        enum:
                                          - text
                                          - keyonlytext
                                          - rawbytes
                                          - typedbytes
                                          - jsonl
                                      inputSeparator:
                                        description: "What stands between key and value in its input. Default: a tab."
                                        type: string
                                        minLength: 1
                                        maxLength: 256
                                      outputSeparator:
                                        description: "What cuts the lines that it prints into fields. Default: a tab."
                                        type: string
                                        minLength: 1
                                        maxLength: 256
                                      keyFields:
                                        description: "How many of those fields are the key. Default: 1."
                                        type: integer
                                        minimum: 1
                                        maximum: 2147483647
                                      ignoreKey:
                                        description: "Leave each record's key off the command's text input. Default: true if the key is an offset."
                                        type: boolean
                                      identity:
                                        description: Without a command, emit each line under its key, as Hadoop's identity mapper does.
                                        type: boolean
                                  reduce:
                                    description: The pipes of reduce.command and map.combineCommand.
                                    type: object
                                    properties:
                                      input:
                                        description: "How records reach the command. Default: text."
                                        type: string
                                        enum:
                                          - text
                                          - keyonlytext
                                          - rawbytes
                                          - typedbytes
                                      output:
                                        description: "How the command prints records. With jsonl, each line is a row. Default: text."
                                        type: string
                                        enum:
                                          - text
                                          - keyonlytext
                                          - rawbytes
                                          - typedbytes
                                          - jsonl
                                      inputSeparator:
                                        description: "What stands between key and value in its input. Default: a tab."
                                        type: string
                                        minLength: 1
                                        maxLength: 256
                                      outputSeparator:
                                        description: "What cuts the lines that it prints into fields. Default: a tab."
                                        type: string
                                        minLength: 1
                                        maxLength: 256
                                      keyFields:
                                        description: "How many of those fields are the key. Default: 1."
                                        type: integer
                                        minimum: 1
                                        maximum: 2147483647
                                      aggregate:
                                        description: Without a command, combine and reduce keys such as LongValueSum:id, as Hadoop's aggregate does.
                                        type: boolean
                                  inputKeySeparator:
                                    description: "Cut each input line into key and value at the first of these. Default: the key is its offset."
                                    type: string
                                    minLength: 1
                                    maxLength: 256
                                  partitionBy:
                                    description: The key fields that choose the reducer, such as -k1,2.
                                    type: string
                                    maxLength: 1024
                                  sortBy:
                                    description: The key fields that order records, such as -k1,1 -k2,2nr.
                                    type: string
                                    maxLength: 1024
                                  keyFieldSeparator:
                                    description: "What cuts a key for those two. Default: a tab."
                                    type: string
                                    minLength: 1
                                    maxLength: 256
                                  ignoreExitStatus:
                                    description: Let a command succeed whatever its exit status.
                                    type: boolean
                                  reporterPrefix:
                                    description: "What starts counter and status lines on standard error. Default: reporter and a colon."
                                    type: string
                                    minLength: 1
                                    maxLength: 256
                                  properties:
                                    description: Hadoop properties for commands to see as variables, with _ for each dot. They change nothing
                                      else.
                                    type: object
                                    additionalProperties:
                                      type: string
                                      maxLength: 32768
                                  env:
                                    description: Variables for commands alone, taken literally.
                                    type: object
                                    additionalProperties:
                                      type: string
                                      maxLength: 32768
                                  splits:
                                    description: Hadoop's rules for the size of splits.
                                    type: object
                                    properties:
                                      maps:
                                        description: Cut the input into about this many splits, of at most map.splitSize.
                                        type: integer
                                        minimum: 1
                                        maximum: 2147483647
                                      minSize:
                                        description: Cut no split smaller than this.
                                        minimum: 1
                                        maxLength: 32
                                        pattern: ^[0-9]+(\.[0-9]+)?([kMGTP]|[KMGTP]i)?$
                                        x-kubernetes-int-or-string: true
                                      combineFiles:
                                        description: Let small files share a split under a command too.
                                        type: boolean
                                  maxFailedMapsPercent:
                                    description: map.maxFailedTasks, as a share of the map tasks.
                                    type: integer
                                    minimum: 0
                                    maximum: 100
                        checkpoint:
                          description: Store each finished task's result. A task whose result is stored does not run, in this job or a
                            later one.
                          type: object
                          properties:
                            path:
                              description: "The folder of the stored results. Default: _checkpoint in the output."
                              type: string
                              minLength: 1
                              maxLength: 4096
                            s3:
                              description: "For an s3:// or s3a:// path: where the bucket is, and how to sign in."
                              type: object
                              properties:
                                endpoint:
                                  description: "The server's URL, such as http://minio:9000. Default: AWS_ENDPOINT_URL, or else Amazon S3."
                                  type: string
                                  maxLength: 1024
                                  pattern: ^https?:\/\/[^/@?#\s]+(\/[^@?#\s]*)?$
                                region:
                                  description: "The bucket's region. Default: the AWS SDK's, or else us-east-1. A redirect to another is
                                    followed."
                                  type: string
                                  minLength: 1
                                  maxLength: 253
                                pathStyle:
                                  description: "Name the bucket in the URL's path, and not in its host. Default: true with an endpoint."
                                  type: boolean
                                secretName:
                                  description: "A Secret with AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and, if needed, AWS_SESSION_TOKEN.
                                    Default, and always on one machine: the AWS SDK's usual credentials."
                                  type: string
                                  minLength: 1
                                  maxLength: 253
                                  pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                anonymous:
                                  description: Sign no request, as for a public bucket.
                                  type: boolean
                                requesterPays:
                                  description: Agree to pay for the requests, where the bucket asks for that.
                                  type: boolean
                                kmsKeyId:
                                  description: The KMS key, by id, alias or ARN, with which the server encrypts all that is written.
                                  type: string
                                  minLength: 1
                                  maxLength: 2048
                            keep:
                              description: Keep the job's results after its commit, for the next job. Those that an earlier commit kept and
                                this job did not use are removed.
                              type: boolean
                            codeVersion:
                              description: Stands in for the module, the commands and the image. While it stays the same, results are reused
                                although those have changed.
                              type: string
                              minLength: 1
                              maxLength: 253
                        params:
                          description: Settings for the code, which sees them as ctx.params.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        vars:
                          description: Strings that replace $(name) in the paths of input, output, files and checkpoint, and in the
                            strings of params. $$( stands for $(.
                          type: object
                          maxProperties: 256
                          additionalProperties:
                            type: string
                            maxLength: 4096
                        files:
                          description: Side files and archives, placed in each task's working folder.
                          maxItems: 256
                          type: array
                          items:
                            type: object
                            x-kubernetes-validations:
                              - rule: "[has(self.path), has(self.configMap)].exists_one(x, x)"
                                message: set exactly one of path and configMap
                            properties:
                              path:
                                description: A file or a folder.
                                type: string
                                minLength: 1
                                maxLength: 4096
                              configMap:
                                description: A ConfigMap that holds the file.
                                type: object
                                required:
                                  - name
                                properties:
                                  name:
                                    type: string
                                    minLength: 1
                                    maxLength: 253
                                    description: A ConfigMap in the job's namespace.
                                  key:
                                    description: "One of its keys. Default: the only key."
                                    type: string
                                    minLength: 1
                                    maxLength: 253
                              name:
                                description: "Its name in the working folder. Default: its own name, or its key."
                                type: string
                                minLength: 1
                                maxLength: 253
                              archive:
                                description: Unpack this zip, jar, tar or gzipped tar, and let the name stand for its folder.
                                type: boolean
                        streaming:
                          description: Separators, key fields and the other options of commands.
                          type: object
                          properties:
                            map:
                              description: The pipes of map.command.
                              type: object
                              properties:
                                input:
                                  description: "How records reach the command. Default: text."
                                  type: string
                                  enum:
                                    - text
                                    - keyonlytext
                                    - rawbytes
                                    - typedbytes
                                output:
                                  description: "How the command prints records. With jsonl, each line is a row. Default: text."
                                  type: string
                                  enum:
                                    - text
                                    - keyonlytext
                                    - rawbytes
                                    - typedbytes
                                    - jsonl
                                inputSeparator:
                                  description: "What stands between key and value in its input. Default: a tab."
                                  type: string
                                  minLength: 1
                                  maxLength: 256
                                outputSeparator:
                                  description: "What cuts the lines that it prints into fields. Default: a tab."
                                  type: string
                                  minLength: 1
                                  maxLength: 256
                                keyFields:
                                  description: "How many of those fields are the key. Default: 1."
                                  type: integer
                                  minimum: 1
                                  maximum: 2147483647
                                ignoreKey:
                                  description: "Leave each record's key off the command's text input. Default: true if the key is an offset."
                                  type: boolean
                                identity:
                                  description: Without a command, emit each line under its key, as Hadoop's identity mapper does.
                                  type: boolean
                            reduce:
                              description: The pipes of reduce.command and map.combineCommand.
                              type: object
                              properties:
                                input:
                                  description: "How records reach the command. Default: text."
                                  type: string
                                  enum:
                                    - text
                                    - keyonlytext
                                    - rawbytes
                                    - typedbytes
                                output:
                                  description: "How the command prints records. With jsonl, each line is a row. Default: text."
                                  type: string
                                  enum:
                                    - text
                                    - keyonlytext
                                    - rawbytes
                                    - typedbytes
                                    - jsonl
                                inputSeparator:
                                  description: "What stands between key and value in its input. Default: a tab."
                                  type: string
                                  minLength: 1
                                  maxLength: 256
                                outputSeparator:
                                  description: "What cuts the lines that it prints into fields. Default: a tab."
                                  type: string
                                  minLength: 1
                                  maxLength: 256
                                keyFields:
                                  description: "How many of those fields are the key. Default: 1."
                                  type: integer
                                  minimum: 1
                                  maximum: 2147483647
                                aggregate:
                                  description: Without a command, combine and reduce keys such as LongValueSum:id, as Hadoop's aggregate does.
                                  type: boolean
                            inputKeySeparator:
                              description: "Cut each input line into key and value at the first of these. Default: the key is its offset."
                              type: string
                              minLength: 1
                              maxLength: 256
                            partitionBy:
                              description: The key fields that choose the reducer, such as -k1,2.
                              type: string
                              maxLength: 1024
                            sortBy:
                              description: The key fields that order records, such as -k1,1 -k2,2nr.
                              type: string
                              maxLength: 1024
                            keyFieldSeparator:
                              description: "What cuts a key for those two. Default: a tab."
                              type: string
                              minLength: 1
                              maxLength: 256
                            ignoreExitStatus:
                              description: Let a command succeed whatever its exit status.
                              type: boolean
                            reporterPrefix:
                              description: "What starts counter and status lines on standard error. Default: reporter and a colon."
                              type: string
                              minLength: 1
                              maxLength: 256
                            properties:
                              description: Hadoop properties for commands to see as variables, with _ for each dot. They change nothing
                                else.
                              type: object
                              additionalProperties:
                                type: string
                                maxLength: 32768
                            env:
                              description: Variables for commands alone, taken literally.
                              type: object
                              additionalProperties:
                                type: string
                                maxLength: 32768
                            splits:
                              description: Hadoop's rules for the size of splits.
                              type: object
                              properties:
                                maps:
                                  description: Cut the input into about this many splits, of at most map.splitSize.
                                  type: integer
                                  minimum: 1
                                  maximum: 2147483647
                                minSize:
                                  description: Cut no split smaller than this.
                                  minimum: 1
                                  maxLength: 32
                                  pattern: ^[0-9]+(\.[0-9]+)?([kMGTP]|[KMGTP]i)?$
                                  x-kubernetes-int-or-string: true
                                combineFiles:
                                  description: Let small files share a split under a command too.
                                  type: boolean
                            maxFailedMapsPercent:
                              description: map.maxFailedTasks, as a share of the map tasks.
                              type: integer
                              minimum: 0
                              maximum: 100
                        image:
                          description: "The workers' image, which need not contain Node. Default: the operator's, or for Python the
                            chart's jobs.pythonImage."
                          type: string
                          minLength: 1
                          maxLength: 253
                        map:
                          description: The map tasks and their pods.
                          type: object
                          properties:
                            command:
                              description: A program and its arguments, which speaks Hadoop Streaming's protocol in place of the module's
                                function.
                              minItems: 1
                              maxItems: 256
                              type: array
                              items:
                                type: string
                                maxLength: 32768
                            maxPods:
                              description: "The most pods of this role. Times tasksPerPod, it caps the role's running tasks. Default: 8."
                              type: integer
                              minimum: 1
                              maximum: 5000
                            tasksPerPod:
                              description: "How many tasks a pod runs at once, each in its own process, sharing its resources. Default: 1."
                              type: integer
                              minimum: 1
                              maximum: 64
                            maxAttempts:
                              description: "How often a task may fail. Default: 4."
                              type: integer
                              minimum: 1
                              maximum: 100
                            speculative:
                              description: "Give stragglers a backup attempt. Default: true."
                              type: boolean
                            progressTimeoutSeconds:
                              description: "Fail an attempt that makes no progress for this long; 0 is never. Default: 600."
                              type: integer
                              minimum: 0
                              maximum: 2147483647
                            resources:
                              description: "The main container's resources. Default: requests of 500m CPU and 512Mi of memory."
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            podTemplate:
                              description: A PodTemplateSpec for this role, merged after the job's.
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            combineCommand:
                              description: A command that shortens a map's sorted output. It reads and prints as a reduce command does.
                              minItems: 1
                              maxItems: 256
                              type: array
                              items:
                                type: string
                                maxLength: 32768
                            splitSize:
                              description: "The input of one map task. Default: an eighth of the input, from 8Mi to 64Mi."
                              minimum: 1
                              maxLength: 32
                              pattern: ^[0-9]+(\.[0-9]+)?([kMGTP]|[KMGTP]i)?$
                              x-kubernetes-int-or-string: true
                            sortBuffer:
                              description: "The memory in which a map task sorts before it spills, from 1Ki to 1Gi. Default: 96Mi."
                              minimum: 1
                              maxLength: 32
                              pattern: ^[0-9]+(\.[0-9]+)?([kMGTP]|[KMGTP]i)?$
                              x-kubernetes-int-or-string: true
                            concurrency:
                              description: "How many calls of an async map may overlap in one task. Their order is kept. Default: 1."
                              type: integer
                              minimum: 1
                              maximum: 10000
                            batchSize:
                              description: "How many records a call of mapBatch gets, or fewer at the end of a file or split. Default: 100."
                              type: integer
                              minimum: 1
                              maximum: 100000
                            callAttempts:
                              description: "How often one call of map or mapBatch may throw, with growing waits, before its records are bad.
                                Default: 1."
                              type: integer
                              minimum: 1
                              maximum: 100
                            callsPerSecond:
                              description: A cap on the calls of map or mapBatch, for the whole job and retries included. With it,
                                speculative defaults to false.
                              type: number
                              minimum: 0.001
                            maxBadRecords:
                              description: "How many records of the job may be skipped and saved, if they do not parse or make map throw.
                                Default: 0."
                              type: integer
                              minimum: 0
                              maximum: 2147483647
                            maxFailedTasks:
                              description: "How many map tasks may use up their attempts and be left out of the result. Default: 0."
                              type: integer
                              minimum: 0
                              maximum: 1000000
                        reduce:
                          description: The reduce tasks and their pods.
                          type: object
                          properties:
                            command:
                              description: A program and its arguments, which speaks Hadoop Streaming's protocol in place of the module's
                                function.
                              minItems: 1
                              maxItems: 256
                              type: array
                              items:
                                type: string
                                maxLength: 32768
                            maxPods:
                              description: "The most pods of this role. Times tasksPerPod, it caps the role's running tasks. Default: 8."
                              type: integer
                              minimum: 1
                              maximum: 5000
                            tasksPerPod:
                              description: "How many tasks a pod runs at once, each in its own process, sharing its resources. Default: 1."
                              type: integer
                              minimum: 1
                              maximum: 64
                            maxAttempts:
                              description: "How often a task may fail. Default: 4."
                              type: integer
                              minimum: 1
                              maximum: 100
                            speculative:
                              description: "Give stragglers a backup attempt. Default: true."
                              type: boolean
                            progressTimeoutSeconds:
                              description: "Fail an attempt that makes no progress for this long; 0 is never. Default: 600."
                              type: integer
                              minimum: 0
                              maximum: 2147483647
                            resources:
                              description: "The main container's resources. Default: requests of 500m CPU and 512Mi of memory."
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            podTemplate:
                              description: A PodTemplateSpec for this role, merged after the job's.
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            tasks:
                              description: "The number of reducers and of parts; 0 is a map-only job. Default: one per 128Mi of input."
                              type: integer
                              minimum: 0
                              maximum: 20000
                        appMaster:
                          description: The pod that plans, schedules and commits the job.
                          type: object
                          properties:
                            resources:
                              description: "The main container's resources. Default: requests of 100m CPU and 128Mi of memory."
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                        sort:
                          description: How keys are ordered, grouped and spread over the parts.
                          type: object
                          properties:
                            groupBy:
                              description: How many leading elements of an array key partition and group. The rest order a group's values.
                              type: integer
                              minimum: 1
                              maximum: 64
                            order:
                              description: "The direction of each element of the key, or of a key that is no array. Default: asc."
                              maxItems: 64
                              type: array
                              items:
                                type: string
                                enum:
                                  - asc
                                  - desc
                            total:
                              description: Sort across parts too. The map first runs on a sample, from which the cut points are chosen.
                              type: boolean
                        shuffle:
                          description: How map outputs reach the reducers.
                          type: object
                          properties:
                            compression:
                              description: "How map outputs are compressed on their way to the reducers, for a slow network. Default: none."
                              type: string
                              enum:
                                - none
                                - deflate
                                - zstd
                        env:
                          description: Environment variables for all of the job's pods, as in a container.
                          maxItems: 256
                          type: array
                          items:
                            type: object
                            required:
                              - name
                            properties:
                              name:
                                type: string
                                minLength: 1
                                maxLength: 253
                              value:
                                type: string
                            x-kubernetes-preserve-unknown-fields: true
                        envFrom:
                          description: Sources of environment variables, as in a container.
                          maxItems: 256
                          type: array
                          items:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                        volumes:
                          description: Volumes for all of the job's pods.
                          maxItems: 256
                          type: array
                          items:
                            type: object
                            required:
                              - name
                            properties:
                              name:
                                type: string
                                minLength: 1
                                maxLength: 253
                            x-kubernetes-preserve-unknown-fields: true
                        volumeMounts:
                          description: Where those volumes are mounted, as in a container.
                          maxItems: 256
                          type: array
                          items:
                            type: object
                            required:
                              - name
                              - mountPath
                            properties:
                              name:
                                type: string
                                minLength: 1
                                maxLength: 253
                              mountPath:
                                type: string
                                minLength: 1
                                maxLength: 4096
                            x-kubernetes-preserve-unknown-fields: true
                        serviceAccountName:
                          description: The pods' service account. Naming one also mounts its token.
                          type: string
                          minLength: 1
                          maxLength: 253
                        priorityClassName:
                          description: The pods' priority, which also orders the queue.
                          type: string
                          minLength: 1
                          maxLength: 253
                        podTemplate:
                          description: A PodTemplateSpec for all of the job's pods, as a strategic merge patch.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        scratch:
                          description: Each worker's volume for spills and map outputs.
                          type: object
                          required:
                            - size
                          properties:
                            size:
                              description: The most that one worker may spill.
                              minimum: 1
                              maxLength: 32
                              pattern: ^[0-9]+(\.[0-9]+)?([kMGTP]|[KMGTP]i)?$
                              x-kubernetes-int-or-string: true
                            storageClassName:
                              description: Give each worker a volume of this class, in place of its node's disk.
                              type: string
                              minLength: 1
                              maxLength: 253
                        after:
                          description: Jobs of the same namespace that must succeed first. Until then this one is Queued, and has no
                            pod.
                          maxItems: 100
                          type: array
                          items:
                            type: string
                            minLength: 1
                            maxLength: 253
                        suspend:
                          description: Remove the job's pods until this is false again.
                          type: boolean
                        activeDeadlineSeconds:
                          description: Fail the job when it has been active for this long. Resuming starts the count again.
                          type: integer
                          minimum: 1
                          maximum: 2147483647
                        ttlSecondsAfterFinished:
                          description: Delete the job this long after it finishes. Its output stays.
                          type: integer
                          minimum: 0
                          maximum: 2147483647
              x-kubernetes-validations:
                - rule: "!has(self.jobTemplate.spec.after)"
                  message: a scheduled job cannot have after. Make its parts the steps of one job
            status:
              description: How the schedule stands.
              type: object
              properties:
                phase:
                  description: "Failing: the job that ended last has failed, or two scheduled times have come since the last
                    success."
                  type: string
                  enum:
                    - Scheduled
                    - Failing
                    - Suspended
                    - Invalid
                message:
                  description: What it waits for, or what is wrong.
                  type: string
                active:
                  description: Its jobs that have not ended.
                  type: array
                  items:
                    type: object
                    required:
                      - apiVersion
                      - kind
                      - namespace
                      - name
                      - uid
                    properties:
                      apiVersion:
                        type: string
                      kind:
                        type: string
                      namespace:
                        type: string
                      name:
                        type: string
                      uid:
                        type: string
                lastScheduleTime:
                  description: The latest scheduled time for which a job was made.
                  type: string
                  format: date-time
                lastSuccessfulTime:
                  description: When one of its jobs last succeeded.
                  type: string
                  format: date-time
                lastFailureTime:
                  description: When one of its jobs last failed.
                  type: string
                  format: date-time
                nextScheduleTime:
                  description: The next scheduled time.
                  type: string
                  format: date-time
                observedGeneration:
                  description: The generation of the spec that this status reflects.
                  type: integer
          x-kubernetes-validations:
            - rule: size(self.metadata.name) <= 52
              message: each job's name adds a time to it, so it may have 52 characters at most
