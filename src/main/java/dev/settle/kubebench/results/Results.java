package dev.settle.kubebench.results;

import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Document;
import dev.settle.cluster.Schema;
import dev.settle.kubebench.model.Findings;
import dev.settle.kubebench.runs.History;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What {@code results -o json} prints, and so also a baseline.
 *
 * @param rows by benchmark, and the oldest run first
 */
public record Results(String apiVersion, String kind, List<Row> rows) {
    private static final String API_VERSION = "kubebench.settle.dev/v1";
    private static final String KIND = "BenchmarkResults";

    public static Results of(List<Row> rows) {
        return new Results(API_VERSION, KIND, rows);
    }

    public static Results of(History history) {
        return of(history.runsByBenchmark().stream()
                .flatMap(List::stream)
                .flatMap(run -> run.stream()
                        .collect(Collectors.groupingBy(Row::parametersOf, LinkedHashMap::new, Collectors.toList()))
                        .values()
                        .stream())
                .map(Row::of)
                .toList());
    }

    /** @throws BadInputException if these documents are not saved results */
    public static Results read(List<Document> documents, String origin) {
        if (documents.size() != 1
                || !documents.get(0).kind().equals(KIND)
                || !documents.get(0).apiVersion().equals(API_VERSION)) {
            throw new BadInputException(origin + " is not the output of settle kubebench results -o json");
        }
        return Schema.bind(documents.get(0), Results.class);
    }

    /** In the order in which they first appear. */
    public List<String> metricNames() {
        return rows.stream()
                .flatMap(row -> row.metrics().keySet().stream())
                .distinct()
                .toList();
    }

    public List<String> parameterNames() {
        return Findings.union(rows, row -> List.copyOf(row.parameters().keySet()));
    }

    /** Those that tell the rows apart. */
    public List<String> varyingParameters() {
        return parameterNames().stream()
                .filter(name -> rows.stream()
                                .flatMap(row ->
                                        Stream.ofNullable(row.parameters().get(name)))
                                .distinct()
                                .count()
                        > 1)
                .toList();
    }

    public List<Results> byBenchmark() {
        return rows.stream()
                .collect(Collectors.groupingBy(
                        row -> List.of(row.namespace(), row.benchmark()), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(Results::of)
                .toList();
    }
}
