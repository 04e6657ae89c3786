import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.*;
import org.apache.hadoop.io.SequenceFile.CompressionType;
import org.apache.hadoop.io.compress.*;

/** Has Hadoop write the files that sequence-files.test.ts reads, into the working folder. */
public class WriteSequenceFiles {
  static final Configuration CONF = new Configuration();

  public static void main(String[] args) throws Exception {
    CONF.set("fs.file.impl", "org.apache.hadoop.fs.RawLocalFileSystem");
    numbered("NONE", CompressionType.NONE, null);
    for (String name : List.of("Default", "Deflate", "Gzip", "BZip2", "Snappy", "Lz4")) {
      CompressionCodec codec = new CompressionCodecFactory(CONF).getCodecByName(name);
      numbered("RECORD-" + name, CompressionType.RECORD, codec);
      numbered("BLOCK-" + name, CompressionType.BLOCK, codec);
    }
    CompressionCodec bzip2 = new CompressionCodecFactory(CONF).getCodecByName("BZip2");
    try (var out = bzip2.createOutputStream(new java.io.FileOutputStream("repeats.bz2"))) {
      out.write("ab\n".repeat(100_000).getBytes());
    }
    CompressionCodec lz4 = new CompressionCodecFactory(CONF).getCodecByName("Lz4");
    try (var out = lz4.createOutputStream(new java.io.FileOutputStream("repeats.lz4"))) {
      out.write("ab\n".repeat(100_000).getBytes());
    }
    pair("a", new Text("\u00e9\ud83d\ude00"), new BytesWritable(new byte[] {0, -1}));
    pair("b", new BooleanWritable(true), new ByteWritable((byte) -3));
    pair("c", new ShortWritable((short) -300), new IntWritable(Integer.MIN_VALUE));
    pair("d", new LongWritable(Long.MIN_VALUE), new LongWritable(5));
    pair("e", new VIntWritable(-113), new VLongWritable(Long.MAX_VALUE));
    pair("f", new VLongWritable(Long.MIN_VALUE), new VIntWritable(70000));
    pair("g", new FloatWritable(0.1f), new DoubleWritable(1e10));
    pair("h", NullWritable.get(), new Text(""));
    pair("i", new Text("alone"), NullWritable.get());
    pair("../other", new IntWritable(1), new MD5Hash("00112233445566778899aabbccddeeff"));
  }

  static void numbered(String name, CompressionType type, CompressionCodec codec) throws Exception {
    try (SequenceFile.Writer writer = open("codecs/" + name, IntWritable.class, Text.class, type, codec)) {
      for (int i = 0; i < 40; i++) {
        // One value is larger than any codec's buffer.
        writer.append(new IntWritable(i), new Text((i + ",").repeat(i == 20 ? 100_000 : i)));
        if (i % 7 == 0) writer.sync();
      }
    }
  }

  static void pair(String name, Writable key, Writable value) throws Exception {
    try (SequenceFile.Writer writer =
        open("types/" + name, key.getClass(), value.getClass(), CompressionType.BLOCK, new DefaultCodec())) {
      writer.append(key, value);
    }
  }

  static SequenceFile.Writer open(String path, Class<?> key, Class<?> value, CompressionType type, CompressionCodec codec)
      throws Exception {
    SequenceFile.Metadata metadata = new SequenceFile.Metadata();
    metadata.set(new Text("by"), new Text("Hadoop"));
    return SequenceFile.createWriter(
        CONF,
        SequenceFile.Writer.file(new Path(path)),
        SequenceFile.Writer.keyClass(key),
        SequenceFile.Writer.valueClass(value),
        SequenceFile.Writer.metadata(metadata),
        SequenceFile.Writer.compression(type, codec));
  }
}
