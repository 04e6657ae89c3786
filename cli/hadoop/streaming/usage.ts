export const USAGE = `Usage: mapreduce streaming [options]

Runs a Hadoop Streaming job. The options are those of \`hadoop jar hadoop-streaming.jar\`, in any order.

  -input PATH...             files, folders or globs; commas separate several
  -output PATH               a folder that does not exist yet
  -mapper COMMAND            default: the identity
  -combiner COMMAND
  -reducer COMMAND           or NONE, or aggregate; default: the identity
  -numReduceTasks COUNT      default: 1
  -file PATH...              place a file in each task's working folder
  -files PATH[#NAME],...     the same, under another name if one is given
  -archives PATH[#NAME],...  the same, unpacked
  -cmdenv NAME=VALUE         a variable for the commands
  -inputformat CLASS         TextInputFormat, KeyValueTextInputFormat, NLineInputFormat or CombineTextInputFormat
  -partitioner CLASS         HashPartitioner or KeyFieldBasedPartitioner
  -io NAME                   text, keyonlytext, rawbytes or typedbytes
  -lazyOutput                write no empty parts
  -D NAME=VALUE              a property, under its old or new name; -jobconf is the same
  -conf FILE                 properties from an XML file
  -fs URI                    what stands for HDFS
  -verbose                   show the logs of the AppMaster and the workers

Where it runs:
  --workers COUNT            worker processes on this machine (default: one per core)
  --print                    print the manifest, and run nothing
  --cluster                  run on Kubernetes, and follow the job; with -background, only submit it
  -n, --namespace NAME       as in kubectl, like --context and --kubeconfig
  --image IMAGE              the image that the commands run in
  --claim NAME:MOUNTPATH     mount a PersistentVolumeClaim
  --env-from-secret NAME     give the pods a Secret's keys as variables
  --spec FILE                merge these fields of a MapReduceJob's spec, in YAML

Example:
  mapreduce streaming -files map.py,sum.py -input books -output counts -mapper map.py -reducer sum.py`;
