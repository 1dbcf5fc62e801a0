package dev.settle.cli.webhook;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cli.print.Output;
import dev.settle.cli.print.Table;
import dev.settle.cli.print.Terminal;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.webhook.event.Event;
import dev.settle.webhook.outbox.Delivery;
import dev.settle.webhook.outbox.Progress;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Deliveries, as {@code deliveries} and {@code replay} print them. */
final class DeliveryList {
    private final List<Row> rows = new ArrayList<>();

    private record Row(KubeObject webhook, Delivery delivery) {
        Optional<String> result() {
            return delivery.lastAttempt().map(Progress.Attempt::result);
        }

        JsonNode json() {
            return Json.object(
                    "id", delivery.id(),
                    "namespace", webhook.namespace(),
                    "webhook", webhook.name(),
                    "state", delivery.state().name(),
                    "attempts", delivery.progress().attempts(),
                    "recorded", delivery.stored().created(),
                    "lastAttempt",
                            delivery.lastAttempt().map(Progress.Attempt::time).orElse(null),
                    "result", result().orElse(null),
                    "event", delivery.event().json());
        }
    }

    DeliveryList add(KubeObject webhook, List<Delivery> deliveries) {
        deliveries.forEach(delivery -> rows.add(new Row(webhook, delivery)));
        return this;
    }

    boolean isEmpty() {
        return rows.isEmpty();
    }

    void print(Terminal terminal, Output output, boolean namespaces, Instant now) {
        output.printAll(
                terminal,
                () -> Json.object("items", rows.stream().map(Row::json).toList()),
                () -> rows.stream().map(row -> row.delivery().id()).toList(),
                () -> List.of(table(namespaces, output.isWide(), now)));
    }

    private Table table(boolean namespaces, boolean wide, Instant now) {
        List<String> headers = List.of(
                "NAMESPACE", "WEBHOOK", "ID", "EVENT", "ABOUT", "STATE", "ATTEMPTS", "AGE", "RESULT", "SUMMARY");
        int from = namespaces ? 0 : 1;
        int to = headers.size() - (wide ? 0 : 1);
        Table table = new Table(headers.subList(from, to));
        rows.forEach(row -> table.row(cells(row, now).subList(from, to).toArray()));
        return table;
    }

    private static List<Object> cells(Row row, Instant now) {
        Delivery delivery = row.delivery();
        Event event = delivery.event();
        return List.of(
                row.webhook().namespace(),
                row.webhook().name(),
                delivery.id(),
                event.type(),
                event.subject(),
                delivery.state(),
                delivery.progress().attempts(),
                Table.age(delivery.stored().created(), now),
                row.result().orElse("-"),
                event.json().at("/work/summary").asText());
    }
}
