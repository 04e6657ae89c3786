import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringTokenizer;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.partition.InputSampler;
import org.apache.hadoop.mapreduce.lib.partition.TotalOrderPartitioner;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/** Arguments: JOB OUTPUT INPUT... */
public class HadoopJobs extends Configured implements Tool {
  private static final ObjectMapper JSON = new ObjectMapper();

  public static class Words extends Mapper<Object, Text, Text, LongWritable> {
    private final Text word = new Text();
    private final LongWritable one = new LongWritable(1);

    @Override
    protected void map(Object offset, Text line, Context context) throws IOException, InterruptedException {
      for (StringTokenizer words = new StringTokenizer(line.toString(), " "); words.hasMoreTokens(); ) {
        word.set(words.nextToken());
        context.write(word, one);
      }
    }
  }

  public static class Lines extends Mapper<Text, Text, Text, NullWritable> {
    @Override
    protected void map(Text line, Text empty, Context context) throws IOException, InterruptedException {
      context.write(line, NullWritable.get());
    }
  }

  public static class Cents extends Mapper<Object, Text, Text, LongWritable> {
    private final Text customer = new Text();
    private final LongWritable cents = new LongWritable();

    @Override
    protected void map(Object offset, Text line, Context context) throws IOException, InterruptedException {
      JsonNode order = JSON.readTree(line.getBytes(), 0, line.getLength());
      customer.set(order.get("customer").asText());
      cents.set(order.get("cents").asLong());
      context.write(customer, cents);
    }
  }

  public static class Sides extends Mapper<Object, Text, Text, Text> {
    private final Text customer = new Text();
    private final Text tagged = new Text();

    @Override
    protected void map(Object offset, Text line, Context context) throws IOException, InterruptedException {
      JsonNode row = JSON.readTree(line.getBytes(), 0, line.getLength());
      customer.set(row.get("customer").asText());
      tagged.set(row.has("city") ? "C" + row.get("city").asText() : "O" + row.get("id").asText());
      context.write(customer, tagged);
    }
  }

  public static class Join extends Reducer<Text, Text, Text, Text> {
    private final Text id = new Text();
    private final Text city = new Text();

    @Override
    protected void reduce(Text customer, Iterable<Text> sides, Context context) throws IOException, InterruptedException {
      List<String> ids = new ArrayList<>();
      for (Text side : sides) {
        if (side.charAt(0) == 'C') city.set(side.getBytes(), 1, side.getLength() - 1);
        else ids.add(side.toString().substring(1));
      }
      for (String each : ids) {
        id.set(each);
        context.write(id, city);
      }
    }
  }

  @Override
  public int run(String[] args) throws Exception {
    Job job = Job.getInstance(getConf());
    FileOutputFormat.setOutputPath(job, new Path(args[1]));
    for (int i = 2; i < args.length; i++) FileInputFormat.addInputPath(job, new Path(args[i]));
    job.setOutputKeyClass(Text.class);
    switch (args[0]) {
      case "word-count", "group-by" -> {
        job.setMapperClass(args[0].equals("group-by") ? Cents.class : Words.class);
        job.setCombinerClass(LongSumReducer.class);
        job.setReducerClass(LongSumReducer.class);
        job.setOutputValueClass(LongWritable.class);
      }
      case "join" -> {
        job.setMapperClass(Sides.class);
        job.setReducerClass(Join.class);
        job.setOutputValueClass(Text.class);
      }
      case "sort" -> {
        job.setInputFormatClass(KeyValueTextInputFormat.class);
        job.setMapperClass(Lines.class);
        job.setOutputValueClass(NullWritable.class);
        job.setPartitionerClass(TotalOrderPartitioner.class);
        TotalOrderPartitioner.setPartitionFile(job.getConfiguration(), new Path(args[1] + ".cuts"));
        InputSampler.writePartitionFile(job, new InputSampler.SplitSampler<Text, Text>(10_000));
      }
      default -> throw new IllegalArgumentException(args[0]);
    }
    return job.waitForCompletion(false) ? 0 : 1;
  }

  public static void main(String[] args) throws Exception {
    System.exit(ToolRunner.run(new HadoopJobs(), args));
  }
}
