package idgen;

import static idgen.TestDatabase.stateOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.InputStreamReader;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class IdTest {
  private static final JsonObject VECTORS =
      JsonParser.parseReader(
              new InputStreamReader(IdTest.class.getResourceAsStream("/vectors.json"), UTF_8))
          .getAsJsonObject();

  private static List<JsonObject> vectors(String kind) {
    assertFalse(VECTORS.getAsJsonArray(kind).isEmpty());
    return VECTORS.getAsJsonArray(kind).asList().stream()
        .map(JsonElement::getAsJsonObject)
        .toList();
  }

  private static String text(JsonObject vector, String key) {
    return vector.get(key).getAsString();
  }

  private static Id fromParts(JsonObject one) {
    return Id.of(
        one.get("session").getAsLong(), one.get("counter").getAsLong(), text(one, "class"));
  }

  @Test
  void idsPrintReadAndOrderAsOnTheServer() {
    Id previous = null;
    for (JsonObject vector : vectors("ids")) {
      Id id = fromParts(vector);
      assertEquals(text(vector, "text"), id.toString());
      assertEquals(text(vector, "url"), id.url());
      assertEquals(id, Id.parse(id.toString()));
      assertEquals(id, Id.parse(id.url()));
      assertEquals(text(vector, "class"), id.className());
      assertEquals(vector.get("class_number").getAsInt(), id.classNumber());
      assertEquals(vector.get("node").getAsInt(), id.node());
      assertTrue(previous == null || previous.compareTo(id) < 0);
      previous = id;
    }
  }

  @Test
  void everySpellingIsRead() {
    for (JsonObject vector : vectors("spellings")) {
      assertEquals(text(vector, "text"), Id.parse(text(vector, "input")).toString());
    }
    for (JsonObject vector : vectors("classes")) {
      Id id = Id.of(1, 0, text(vector, "input"));
      assertEquals(text(vector, "class"), id.className());
      assertEquals(text(vector, "suffix"), id.toString().substring(12));
    }
  }

  @Test
  void badInputIsRefused() {
    for (JsonObject vector : vectors("bad_ids")) {
      assertEquals("22P02", stateOf(() -> Id.parse(text(vector, "input"))), vector.toString());
      assertTrue(Id.tryParse(text(vector, "input")).isEmpty());
    }
    for (JsonObject vector : vectors("bad_classes")) {
      assertEquals("22P02", stateOf(() -> Id.of(1, 0, text(vector, "input"))), vector.toString());
    }
    for (JsonObject vector : vectors("bad_parts")) {
      assertEquals("22003", stateOf(() -> fromParts(vector)), vector.toString());
    }
    assertEquals("22P02", stateOf(() -> Id.parse(null)));
    assertEquals("22023", stateOf(() -> Id.shard(1, 0)));
  }

  @Test
  @Tag(TestDatabase.TAG)
  void shardsAreTheServers() {
    TestDatabase database = new TestDatabase("");
    Random random = new Random(22);
    for (int round = 0; round < 20; round++) {
      int shards = round % 2 == 0 ? 1024 : random.nextInt(1, Integer.MAX_VALUE);
      long limit = Id.COUNTERS_PER_SESSION;
      Id id = Id.of(random.nextLong(limit), random.nextLong(limit), "cls");
      long number = random.nextLong();
      UUID uuid = new UUID(random.nextLong(), random.nextLong());
      assertEquals(
          database.value(
              """
              SELECT concat_ws(' ', idgen_shard('%s'::idgen, n), idgen_shard('%d'::int8, n),
                               idgen_shard('%s'::uuid, n)) FROM int4(%d) n"""
                  .formatted(id, number, uuid, shards)),
          "%d %d %d"
              .formatted(
                  Id.shard(id.url(), shards), Id.shard(number, shards), Id.shard(uuid, shards)));
    }
  }
}
