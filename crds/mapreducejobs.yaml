# Generated from api/ by `npm run generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: mapreducejobs.mapreduce.dev
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: mapreduce.dev
  scope: Namespaced
  names:
    kind: MapReduceJob
    plural: mapreducejobs
    singular: mapreducejob
    shortNames:
      - mrj
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Phase
          type: string
          jsonPath: .status.phase
        - name: Map%
          type: integer
          jsonPath: .status.map.percent
        - name: Reduce%
          type: integer
          jsonPath: .status.reduce.percent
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
          description: "A MapReduce job: its input, its code, its output and the pods that run it."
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
              description: What to run.
              type: object
              required:
                - input
                - output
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
                          they are, even if they look like an archive or another format. Default: by each
                          file's suffix."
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
                - rule: "has(self.input) ? has(oldSelf.input) && self.input == oldSelf.input : !(has(oldSelf.input))"
                  message: input cannot change; delete the job and apply it again
                - rule: "has(self.output) ? has(oldSelf.output) && self.output == oldSelf.output : !(has(oldSelf.output))"
                  message: output cannot change; delete the job and apply it again
                - rule: "has(self.module) ? has(oldSelf.module) && self.module == oldSelf.module : !(has(oldSelf.module))"
                  message: module cannot change; delete the job and apply it again
                - rule: "has(self.steps) ? has(oldSelf.steps) && self.steps == oldSelf.steps : !(has(oldSelf.steps))"
                  message: steps cannot change; delete the job and apply it again
                - rule: "has(self.checkpoint) ? has(oldSelf.checkpoint) && self.checkpoint == oldSelf.checkpoint :
                    !(has(oldSelf.checkpoint))"
                  message: checkpoint cannot change; delete the job and apply it again
                - rule: "has(self.params) ? has(oldSelf.params) && self.params == oldSelf.params : !(has(oldSelf.params))"
                  message: params cannot change; delete the job and apply it again
                - rule: "has(self.vars) ? has(oldSelf.vars) && self.vars == oldSelf.vars : !(has(oldSelf.vars))"
                  message: vars cannot change; delete the job and apply it again
                - rule: "has(self.files) ? has(oldSelf.files) && self.files == oldSelf.files : !(has(oldSelf.files))"
                  message: files cannot change; delete the job and apply it again
                - rule: "has(self.streaming) ? has(oldSelf.streaming) && self.streaming == oldSelf.streaming :
                    !(has(oldSelf.streaming))"
                  message: streaming cannot change; delete the job and apply it again
                - rule: "has(self.image) ? has(oldSelf.image) && self.image == oldSelf.image : !(has(oldSelf.image))"
                  message: image cannot change; delete the job and apply it again
                - rule: "has(self.map) && has(self.map.command) ? has(oldSelf.map) && has(oldSelf.map.command) &&
                    self.map.command == oldSelf.map.command : !(has(oldSelf.map) && has(oldSelf.map.command))"
                  message: map.command cannot change; delete the job and apply it again
                - rule: "has(self.map) && has(self.map.tasksPerPod) ? has(oldSelf.map) && has(oldSelf.map.tasksPerPod) &&
                    self.map.tasksPerPod == oldSelf.map.tasksPerPod : !(has(oldSelf.map) &&
                    has(oldSelf.map.tasksPerPod))"
                  message: map.tasksPerPod cannot change; delete the job and apply it again
                - rule: "has(self.map) && has(self.map.maxAttempts) ? has(oldSelf.map) && has(oldSelf.map.maxAttempts) &&
                    self.map.maxAttempts == oldSelf.map.maxAttempts : !(has(oldSelf.map) &&
                    has(oldSelf.map.maxAttempts))"
                  message: map.maxAttempts cannot change; delete the job and apply it again
                - rule: "has(self.map) && has(self.map.speculative) ? has(oldSelf.map) && has(oldSelf.map.speculative) &&
                    self.map.speculative == oldSelf.map.speculative : !(has(oldSelf.map) &&
                    has(oldSelf.map.speculative))"
                  message: map.speculative cannot change; delete the job and apply it again
                - rule: "has(self.map) && has(self.map.progressTimeoutSeconds) ? has(oldSelf.map) &&
                    has(oldSelf.map.progressTimeoutSeconds) && self.map.progressTimeoutSeconds ==
                    oldSelf.map.progressTimeoutSeconds : !(has(oldSelf.map) &&
                    has(oldSelf.map.progressTimeoutSeconds))"
                  message: map.progressTimeoutSeconds cannot change; delete the job and apply it again
                - rule: "has(self.map) && has(self.map.resources) ? has(oldSelf.map) && has(oldSelf.map.resources) &&
                    self.map.resources == oldSelf.map.resources : !(has(oldSelf.map) &&
                    has(oldSelf.map.resources))"
                  message: map.resources cannot change; delete the job and apply it again
                - rule: "has(self.map) && has(self.map.podTemplate) ? has(oldSelf.map) && has(oldSelf.map.podTemplate) &&
                    self.map.podTemplate == oldSelf.map.podTemplate : !(has(oldSelf.map) &&
                    has(oldSelf.map.podTemplate))"
                  message: map.podTemplate cannot change; delete the job and apply it again
                - rule: "has(self.map) && has(self.map.combineCommand) ? has(oldSelf.map) && has(oldSelf.map.combineCommand) &&
                    self.map.combineCommand == oldSelf.map.combineCommand : !(has(oldSelf.map) &&
                    has(oldSelf.map.combineCommand))"
                  message: map.combineCommand cannot change; delete the job and apply it again
                - rule: "has(self.map) && has(self.map.splitSize) ? has(oldSelf.map) && has(oldSelf.map.splitSize) &&
                    self.map.splitSize == oldSelf.map.splitSize : !(has(oldSelf.map) &&
                    has(oldSelf.map.splitSize))"
                  message: map.splitSize cannot change; delete the job and apply it again
                - rule: "has(self.map) && has(self.map.sortBuffer) ? has(oldSelf.map) && has(oldSelf.map.sortBuffer) &&
                    self.map.sortBuffer == oldSelf.map.sortBuffer : !(has(oldSelf.map) &&
                    has(oldSelf.map.sortBuffer))"
                  message: map.sortBuffer cannot change; delete the job and apply it again
                - rule: "has(self.map) && has(self.map.concurrency) ? has(oldSelf.map) && has(oldSelf.map.concurrency) &&
                    self.map.concurrency == oldSelf.map.concurrency : !(has(oldSelf.map) &&
                    has(oldSelf.map.concurrency))"
                  message: map.concurrency cannot change; delete the job and apply it again
                - rule: "has(self.map) && has(self.map.batchSize) ? has(oldSelf.map) && has(oldSelf.map.batchSize) &&
                    self.map.batchSize == oldSelf.map.batchSize : !(has(oldSelf.map) &&
                    has(oldSelf.map.batchSize))"
                  message: map.batchSize cannot change; delete the job and apply it again
                - rule: "has(self.map) && has(self.map.callAttempts) ? has(oldSelf.map) && has(oldSelf.map.callAttempts) &&
                    self.map.callAttempts == oldSelf.map.callAttempts : !(has(oldSelf.map) &&
                    has(oldSelf.map.callAttempts))"
                  message: map.callAttempts cannot change; delete the job and apply it again
                - rule: "has(self.map) && has(self.map.callsPerSecond) ? has(oldSelf.map) && has(oldSelf.map.callsPerSecond) &&
                    self.map.callsPerSecond == oldSelf.map.callsPerSecond : !(has(oldSelf.map) &&
                    has(oldSelf.map.callsPerSecond))"
                  message: map.callsPerSecond cannot change; delete the job and apply it again
                - rule: "has(self.map) && has(self.map.maxBadRecords) ? has(oldSelf.map) && has(oldSelf.map.maxBadRecords) &&
                    self.map.maxBadRecords == oldSelf.map.maxBadRecords : !(has(oldSelf.map) &&
                    has(oldSelf.map.maxBadRecords))"
                  message: map.maxBadRecords cannot change; delete the job and apply it again
                - rule: "has(self.map) && has(self.map.maxFailedTasks) ? has(oldSelf.map) && has(oldSelf.map.maxFailedTasks) &&
                    self.map.maxFailedTasks == oldSelf.map.maxFailedTasks : !(has(oldSelf.map) &&
                    has(oldSelf.map.maxFailedTasks))"
                  message: map.maxFailedTasks cannot change; delete the job and apply it again
                - rule: "has(self.reduce) && has(self.reduce.command) ? has(oldSelf.reduce) && has(oldSelf.reduce.command) &&
                    self.reduce.command == oldSelf.reduce.command : !(has(oldSelf.reduce) &&
                    has(oldSelf.reduce.command))"
                  message: reduce.command cannot change; delete the job and apply it again
                - rule: "has(self.reduce) && has(self.reduce.tasksPerPod) ? has(oldSelf.reduce) &&
                    has(oldSelf.reduce.tasksPerPod) && self.reduce.tasksPerPod == oldSelf.reduce.tasksPerPod :
                    !(has(oldSelf.reduce) && has(oldSelf.reduce.tasksPerPod))"
                  message: reduce.tasksPerPod cannot change; delete the job and apply it again
                - rule: "has(self.reduce) && has(self.reduce.maxAttempts) ? has(oldSelf.reduce) &&
                    has(oldSelf.reduce.maxAttempts) && self.reduce.maxAttempts == oldSelf.reduce.maxAttempts :
                    !(has(oldSelf.reduce) && has(oldSelf.reduce.maxAttempts))"
                  message: reduce.maxAttempts cannot change; delete the job and apply it again
                - rule: "has(self.reduce) && has(self.reduce.speculative) ? has(oldSelf.reduce) &&
                    has(oldSelf.reduce.speculative) && self.reduce.speculative == oldSelf.reduce.speculative :
                    !(has(oldSelf.reduce) && has(oldSelf.reduce.speculative))"
                  message: reduce.speculative cannot change; delete the job and apply it again
                - rule: "has(self.reduce) && has(self.reduce.progressTimeoutSeconds) ? has(oldSelf.reduce) &&
                    has(oldSelf.reduce.progressTimeoutSeconds) && self.reduce.progressTimeoutSeconds ==
                    oldSelf.reduce.progressTimeoutSeconds : !(has(oldSelf.reduce) &&
                    has(oldSelf.reduce.progressTimeoutSeconds))"
                  message: reduce.progressTimeoutSeconds cannot change; delete the job and apply it again
                - rule: "has(self.reduce) && has(self.reduce.resources) ? has(oldSelf.reduce) && has(oldSelf.reduce.resources)
                    && self.reduce.resources == oldSelf.reduce.resources : !(has(oldSelf.reduce) &&
                    has(oldSelf.reduce.resources))"
                  message: reduce.resources cannot change; delete the job and apply it again
                - rule: "has(self.reduce) && has(self.reduce.podTemplate) ? has(oldSelf.reduce) &&
                    has(oldSelf.reduce.podTemplate) && self.reduce.podTemplate == oldSelf.reduce.podTemplate :
                    !(has(oldSelf.reduce) && has(oldSelf.reduce.podTemplate))"
                  message: reduce.podTemplate cannot change; delete the job and apply it again
                - rule: "has(self.reduce) && has(self.reduce.tasks) ? has(oldSelf.reduce) && has(oldSelf.reduce.tasks) &&
                    self.reduce.tasks == oldSelf.reduce.tasks : !(has(oldSelf.reduce) &&
                    has(oldSelf.reduce.tasks))"
                  message: reduce.tasks cannot change; delete the job and apply it again
                - rule: "has(self.appMaster) ? has(oldSelf.appMaster) && self.appMaster == oldSelf.appMaster :
                    !(has(oldSelf.appMaster))"
                  message: appMaster cannot change; delete the job and apply it again
                - rule: "has(self.sort) ? has(oldSelf.sort) && self.sort == oldSelf.sort : !(has(oldSelf.sort))"
                  message: sort cannot change; delete the job and apply it again
                - rule: "has(self.shuffle) ? has(oldSelf.shuffle) && self.shuffle == oldSelf.shuffle : !(has(oldSelf.shuffle))"
                  message: shuffle cannot change; delete the job and apply it again
                - rule: "has(self.env) ? has(oldSelf.env) && self.env == oldSelf.env : !(has(oldSelf.env))"
                  message: env cannot change; delete the job and apply it again
                - rule: "has(self.envFrom) ? has(oldSelf.envFrom) && self.envFrom == oldSelf.envFrom : !(has(oldSelf.envFrom))"
                  message: envFrom cannot change; delete the job and apply it again
                - rule: "has(self.volumes) ? has(oldSelf.volumes) && self.volumes == oldSelf.volumes : !(has(oldSelf.volumes))"
                  message: volumes cannot change; delete the job and apply it again
                - rule: "has(self.volumeMounts) ? has(oldSelf.volumeMounts) && self.volumeMounts == oldSelf.volumeMounts :
                    !(has(oldSelf.volumeMounts))"
                  message: volumeMounts cannot change; delete the job and apply it again
                - rule: "has(self.serviceAccountName) ? has(oldSelf.serviceAccountName) && self.serviceAccountName ==
                    oldSelf.serviceAccountName : !(has(oldSelf.serviceAccountName))"
                  message: serviceAccountName cannot change; delete the job and apply it again
                - rule: "has(self.priorityClassName) ? has(oldSelf.priorityClassName) && self.priorityClassName ==
                    oldSelf.priorityClassName : !(has(oldSelf.priorityClassName))"
                  message: priorityClassName cannot change; delete the job and apply it again
                - rule: "has(self.podTemplate) ? has(oldSelf.podTemplate) && self.podTemplate == oldSelf.podTemplate :
                    !(has(oldSelf.podTemplate))"
                  message: podTemplate cannot change; delete the job and apply it again
                - rule: "has(self.scratch) ? has(oldSelf.scratch) && self.scratch == oldSelf.scratch : !(has(oldSelf.scratch))"
                  message: scratch cannot change; delete the job and apply it again
                - rule: "has(self.after) ? has(oldSelf.after) && self.after == oldSelf.after : !(has(oldSelf.after))"
                  message: after cannot change; delete the job and apply it again
            status:
              description: How the job stands.
              type: object
              properties:
                phase:
                  description: Where the job stands.
                  type: string
                  enum:
                    - Queued
                    - Starting
                    - Running
                    - Committing
                    - Suspended
                    - Succeeded
                    - Failed
                message:
                  description: What the job does or waits for, or why it failed.
                  type: string
                conditions:
                  description: Complete, Failed and Suspended.
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - type
                  type: array
                  items:
                    type: object
                    required:
                      - type
                      - status
                      - reason
                      - message
                      - lastTransitionTime
                    properties:
                      type:
                        type: string
                        enum:
                          - Complete
                          - Failed
                          - Suspended
                      status:
                        type: string
                        enum:
                          - "True"
                          - "False"
                      reason:
                        type: string
                      message:
                        type: string
                      lastTransitionTime:
                        type: string
                        format: date-time
                map:
                  description: The progress of the current step's map tasks.
                  type: object
                  required:
                    - total
                    - running
                    - succeeded
                    - failed
                    - percent
                  properties:
                    total:
                      type: integer
                      description: Tasks in all.
                    running:
                      type: integer
                      description: Attempts that run now.
                    succeeded:
                      type: integer
                      description: Tasks that are done.
                    failed:
                      type: integer
                      description: Attempts that failed. Killed attempts are not counted.
                    percent:
                      type: integer
                      description: How much of the work is done, by bytes.
                reduce:
                  description: The progress of the current step's reduce tasks.
                  type: object
                  required:
                    - total
                    - running
                    - succeeded
                    - failed
                    - percent
                  properties:
                    total:
                      type: integer
                      description: Tasks in all.
                    running:
                      type: integer
                      description: Attempts that run now.
                    succeeded:
                      type: integer
                      description: Tasks that are done.
                    failed:
                      type: integer
                      description: Attempts that failed. Killed attempts are not counted.
                    percent:
                      type: integer
                      description: How much of the work is done, by bytes.
                steps:
                  description: How each of spec.steps stands.
                  type: array
                  items:
                    type: object
                    required:
                      - name
                      - phase
                      - rounds
                    properties:
                      name:
                        type: string
                        description: The step's name.
                      phase:
                        type: string
                        enum:
                          - Pending
                          - Running
                          - Succeeded
                          - Failed
                        description: Only the current step is Running. Between its rounds, a step of a loop is Pending again.
                      rounds:
                        type: integer
                        description: How often it has begun. That is at most 1, unless it is part of a loop.
                      startTime:
                        description: When it first began.
                        type: string
                        format: date-time
                      completionTime:
                        description: When its last round ended.
                        type: string
                        format: date-time
                step:
                  description: The step that map and reduce describe, in a job that has steps.
                  type: object
                  required:
                    - name
                  properties:
                    name:
                      type: string
                      description: The step's name.
                    round:
                      description: "In a loop: the round, from 0."
                      type: integer
                counters:
                  description: The counters of finished tasks, by group and name.
                  type: object
                  additionalProperties:
                    type: object
                    additionalProperties:
                      type: number
                reuse:
                  description: What the checkpoint has spared each step.
                  type: array
                  items:
                    type: object
                    required:
                      - role
                      - tasks
                      - reused
                    properties:
                      step:
                        description: The step's name, in a job that has steps.
                        type: string
                      role:
                        type: string
                        enum:
                          - map
                          - reduce
                        description: Its maps or its reducers.
                      tasks:
                        type: integer
                        description: How many there are, over all rounds.
                      reused:
                        type: integer
                        description: How many a stored result has spared.
                      cause:
                        description: Why the others have to run.
                        type: string
                        enum:
                          - NothingStored
                          - NewInput
                          - Changed
                          - Damaged
                warnings:
                  description: What did not stop the job, but may be a mistake.
                  type: array
                  items:
                    type: string
                lastFailure:
                  description: Why the latest failed attempt failed.
                  type: string
                dependenciesMet:
                  description: Those of spec.after that were seen to succeed. They may since have been deleted.
                  type: array
                  items:
                    type: string
                waiting:
                  description: Set while the job cannot go on. The message has the details.
                  type: object
                  required:
                    - for
                    - since
                  properties:
                    for:
                      type: string
                      enum:
                        - Turn
                        - Start
                        - Quota
                        - Capacity
                        - Fault
                        - Storage
                        - Dependency
                    since:
                      type: string
                      format: date-time
                startTime:
                  description: When the job left the queue or was last resumed.
                  type: string
                  format: date-time
                completionTime:
                  description: When the job succeeded or failed.
                  type: string
                  format: date-time
                observedGeneration:
                  description: The generation of the spec that this status reflects.
                  type: integer
                runtime:
                  description: The operator's own notes. Programs should not rely on them.
                  type: object
                  required:
                    - version
                    - image
                    - epoch
                    - losses
                  properties:
                    version:
                      type: number
                      enum:
                        - 1
                    image:
                      type: string
                      description: The runtime image that the job started with.
                    epoch:
                      type: integer
                      description: How many AppMasters have been started.
                    losses:
                      type: integer
                      description: How many AppMasters were lost, other than to a drain or a preemption.
                    encrypted:
                      description: Whether the job's pods talk through TLS. That is settled when it starts.
                      type: boolean
                    lossesOutlived:
                      description: "Under a checkpoint: how many of those were lost before the job last finished a task."
                      type: integer
                    podUid:
                      description: The only pod that may act as this epoch's AppMaster.
                      type: string
                    commitEpoch:
                      description: The last epoch that was allowed to commit.
                      type: integer
                    stalledSince:
                      description: Since when the job has only waited, for one thing or another.
                      type: string
                      format: date-time
                    fault:
                      description: The fault that keeps pods from starting. An Event has told of it.
                      type: object
                      required:
                        - pool
                        - cause
                      properties:
                        pool:
                          type: string
                        cause:
                          type: string
                    durations:
                      description: The attempts that the metrics have counted.
                      type: array
                      items:
                        type: object
                        required:
                          - role
                          - bucket
                          - count
                          - millis
                        properties:
                          role:
                            type: string
                            enum:
                              - map
                              - reduce
                          bucket:
                            type: integer
                            minimum: 0
                            maximum: 11
                          count:
                            type: integer
                            minimum: 0
                          millis:
                            type: number
                            minimum: 0
                    requeue:
                      description: When and why the job gave up its room, until it runs again.
                      type: object
                      required:
                        - time
                        - for
                        - rests
                      properties:
                        time:
                          type: string
                          format: date-time
                        for:
                          type: string
                          enum:
                            - Quota
                            - Capacity
                        rests:
                          type: boolean
          x-kubernetes-validations:
            - rule: size(self.metadata.name) <= 63
              message: the name becomes a label, so it may have 63 characters at most
