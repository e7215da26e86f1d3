package dev.gamboa.internal.kernel.source;

import dev.gamboa.internal.spi.Compilation;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes a compiler's log speak of the user's files alone. */
public final class BuildLog {
  /** Where hiprtc, PoCL, Intel's runtime and others put the text that they were given. */
  private static final Pattern TEMPORARY_FOLDER =
      Pattern.compile("(?:[A-Z]:)?[/\\\\][^\\s:]*comgr-[\\w-]+[/\\\\](?:input|include)[/\\\\]");

  private static final Pattern TEMPORARY_FILE =
      Pattern.compile(
          "(?m)(?:/[^\\s:]*/temp(?:file)?[\\w-]*\\.cl|(?<![\\w./])input\\.cl|<(?:kernel|source|stdin)>|^\\d+(?=:\\d+:\\d+: ))(?=:\\d)");

  /** A file and line, as NVRTC or Clang begins a message; PoCL puts the severity first. */
  private static final Pattern HEADING =
      Pattern.compile(
          "(?:(?:error|warning|note): |In file included from )?((\\S.*?)(?:\\(\\d+\\)|:\\d+(?::\\d+)?))(?: <Spelling=[^>]*>)?:(?: .*|$)");

  private static final Pattern HIDDEN =
      Pattern.compile(
          "(?:\\./)?(?:"
              + Compilation.HIDDEN
              + "(?:builtins|header)|hiprtc_runtime\\.h|__nv_nvrtc_builtin_header\\.h|<built-in>|<scratch space>).*");
  private static final Pattern HIDDEN_PLACE =
      Pattern.compile(
          " \\(?(?:declared )?at line \\d+ of " + Compilation.HIDDEN + "(?:builtins|header)\\S*");
  private static final Pattern INSTANTIATED_AT =
      Pattern.compile("at line (\\d+) of (\\S.*?)\\s*$", Pattern.MULTILINE);

  /** A heading and the lines under it. One without a place is a summary. */
  private record Message(String place, String file, List<String> lines) {
    boolean isHidden() {
      return HIDDEN.matcher(file).matches();
    }

    boolean isA(String severity) {
      return lines.getFirst().replace(place, "").matches("\\W*(?:\\w+ )?" + severity + "\\b.*");
    }
  }

  private BuildLog() {}

  /**
   * Returns the log without temporary files or the library's own text.
   *
   * @param name what to call the source
   */
  public static String cleaned(String log, String name) {
    String plain =
        TEMPORARY_FILE
            .matcher(TEMPORARY_FOLDER.matcher(log).replaceAll(""))
            .replaceAll(Compilation.NAME);
    List<Message> messages = split(plain.replaceAll(" <Spelling=[^>\\n]*>+", ""));
    List<String> lines = new ArrayList<>();
    boolean any = false;
    boolean dropped = false;
    for (int i = 0; i < messages.size(); i++) {
      Message message = messages.get(i);
      if (message.isHidden() && message.isA("error")) {
        lines.add(
            message
                .lines
                .getFirst()
                .replace(message.place, usersPlace(messages.subList(i, messages.size()))));
        any = true;
      } else if (message.isHidden()
          || (message.isA("warning") && HIDDEN_PLACE.matcher(message.lines.getFirst()).find())) {
        dropped = true;
      } else {
        message.lines.forEach(line -> lines.add(HIDDEN_PLACE.matcher(line).replaceAll("")));
        any |= !message.place.isEmpty() && !message.lines.getFirst().startsWith("In file");
      }
    }
    String text = String.join("\n", lines).strip();
    // Some drivers report their progress, and a count of hidden warnings says nothing.
    if (!any
        && (dropped
            || text.lines()
                .allMatch(
                    line ->
                        line.matches(
                            "(Compilation|Linking|Device build) (started|done)|(Options used|Reload Program|Kernel \\S+ was|Done\\.).*")))) {
      return text.contains("error") ? text : "";
    }
    return text.replaceAll(
        "(?m)(?<![\\w./-])"
            + Compilation.NAME
            + "(?=\\(\\d|:\\d)|(?<=\\d of |compilation of \")"
            + Compilation.NAME
            + "\\b",
        Matcher.quoteReplacement(name));
  }

  private static List<Message> split(String log) {
    List<Message> messages = new ArrayList<>();
    for (String line : log.lines().toList()) {
      Matcher heading = HEADING.matcher(line);
      if (heading.matches()) {
        messages.add(new Message(heading.group(1), heading.group(2), new ArrayList<>()));
      } else if (messages.isEmpty()
          || line.matches(
              "(\\d+ (\\w+ )?(error|warning)|Remark:|ptxas|(\\S+: )?(error|warning)).*")) {
        messages.add(new Message("", "", new ArrayList<>()));
      }
      messages.getLast().lines.add(line);
    }
    return messages;
  }

  /** Returns the user's line that led to the first message, which its notes tell. */
  private static String usersPlace(List<Message> messages) {
    List<Message> notes = messages.stream().skip(1).takeWhile(next -> next.isA("note")).toList();
    for (Message message : messages.subList(0, 1 + notes.size())) {
      for (Matcher at = INSTANTIATED_AT.matcher(String.join("\n", message.lines)); at.find(); ) {
        if (!HIDDEN.matcher(at.group(2)).matches()) {
          return at.group(2) + "(" + at.group(1) + ")";
        }
      }
    }
    return notes.stream()
        .filter(note -> !note.isHidden())
        .map(Message::place)
        .findFirst()
        .orElse("built-in");
  }
}
