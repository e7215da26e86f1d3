package dev.gamboa.examples.llm;

import static dev.gamboa.examples.llm.Model.CONTEXT;
import static dev.gamboa.examples.llm.Model.HEADS;
import static dev.gamboa.examples.llm.Model.HIDDEN;
import static dev.gamboa.examples.llm.Model.VOCABULARY;
import static dev.gamboa.examples.llm.Model.WIDTH;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.gamboa.device.DeviceArray;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceScope;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Launch;
import dev.gamboa.device.Operations;
import dev.gamboa.device.Program;
import dev.gamboa.device.Recording;
import java.util.List;

/** The model on a device. Its fifteen launches are recorded once, and five change for a token. */
final class DeviceDecoder implements AutoCloseable {
  private final DeviceStream stream;
  private final Program program;
  private final DeviceScope memory;

  private final DeviceBuffer x;
  private final DeviceBuffer normed;
  private final DeviceBuffer qkv;
  private final DeviceArray<float[]> probabilities;

  private final Launch embed;
  private final Launch rotate;
  private final Launch score;
  private final Launch weigh;
  private final Launch attend;
  private final Recording step;

  DeviceDecoder(DeviceStream stream, Model model) {
    this.stream = stream;
    this.memory = stream.scope();
    this.program = stream.device().compile(Kernels.SOURCE);
    this.x = memory.allocate(JAVA_FLOAT, WIDTH);
    this.normed = memory.allocate(JAVA_FLOAT, WIDTH);
    this.qkv = memory.allocate(JAVA_FLOAT, 3 * WIDTH);
    this.probabilities = memory.allocate(JAVA_FLOAT, VOCABULARY);
    var keys = memory.allocate(JAVA_FLOAT, CONTEXT * WIDTH);
    var values = memory.allocate(JAVA_FLOAT, CONTEXT * WIDTH);
    var scores = memory.allocate(JAVA_FLOAT, HEADS * CONTEXT);
    var table = memory.upload(model.embeddings);

    this.embed = program.kernel("embed").prepare(Grid.exactly(WIDTH), x, table, 0);
    this.rotate =
        program.kernel("rotate_and_cache").prepare(Grid.exactly(WIDTH / 2), qkv, keys, values, 0);
    this.score = program.kernel("score").prepare(scoresUpTo(0), scores, qkv, keys);
    this.weigh = program.kernel("softmax").prepare(rows(HEADS), scores, CONTEXT, 1);
    this.attend = program.kernel("attend").prepare(Grid.exactly(WIDTH), normed, scores, values, 1);
    this.step = stream.device().record(recorder -> step(recorder, model));
  }

  private void step(Operations operations, Model model) {
    operations.launch(embed);

    normalise(operations, model.attentionGain);
    multiply(operations, qkv, model.queryKeyValue, normed, false);
    List.of(rotate, score, weigh, attend).forEach(operations::launch);
    multiply(operations, x, model.attentionOut, normed, true);

    var hidden = memory.allocate(JAVA_FLOAT, 2 * HIDDEN);
    normalise(operations, model.feedGain);
    multiply(operations, hidden, model.gateAndUp, normed, false);
    operations.launch(program.kernel("gate"), Grid.exactly(HIDDEN), hidden);
    multiply(operations, x, model.down, hidden, true);

    normalise(operations, model.finalGain);
    multiply(operations, probabilities, model.logits, normed, false);
    operations.launch(program.kernel("softmax"), rows(1), probabilities, 0, VOCABULARY);
  }

  /** Takes the token at the next position, and returns the probability of each one after it. */
  float[] next(int token, int position) {
    step.update(embed.setInt(indexOf("embed", "token"), token));
    step.update(rotate.setInt(indexOf("rotate_and_cache", "position"), position));
    step.update(score.setGrid(scoresUpTo(position)));
    step.update(weigh.setInt(indexOf("softmax", "count"), position + 1));
    step.update(attend.setInt(indexOf("attend", "count"), position + 1));
    stream.replay(step);
    return stream.download(probabilities);
  }

  private void normalise(Operations operations, float[] gain) {
    operations.launch(program.kernel("rms_norm"), rows(1), normed, x, memory.upload(gain));
  }

  private void multiply(
      Operations operations, DeviceBuffer out, Quantised matrix, DeviceBuffer in, boolean adds) {
    operations.launch(
        program.kernel("multiply"),
        rows(matrix.rows),
        out,
        memory.upload(matrix.nibbles),
        memory.upload(matrix.scales),
        in,
        matrix.columns,
        adds ? out : null);
  }

  private static Grid rows(int count) {
    return Grid.ofGroups(count).group(Kernels.GROUP).localMemory(Kernels.GROUP * Float.BYTES);
  }

  /** The group is fixed, since some OpenCL drivers compile a kernel again for each size. */
  private static Grid scoresUpTo(int position) {
    return Grid.exactly(position + 1, HEADS).group(1, HEADS);
  }

  private int indexOf(String kernel, String parameter) {
    return program.kernel(kernel).indexOf(parameter);
  }

  @Override
  public void close() {
    step.close();
    memory.close();
    program.close();
  }
}
