package dev.settle.cli.queue;

import dev.settle.cli.print.Table;
import java.util.List;

/** A report, in each of the forms that it can be printed in. */
interface Sheet {
    /** For JSON and YAML. */
    Object document();

    /** For CSV, with the header first. */
    List<List<Object>> records();

    List<String> names();

    List<Table> tables(boolean wide);

    /** What goes to stderr beside the tables. */
    List<String> remarks();
}
