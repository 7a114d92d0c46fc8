package quern.engine.table;

import java.util.List;

/**
 * The row that names a file's columns.
 *
 * @param names all different; the cells after the last name are left out
 * @param cells how many the row has, named or not
 * @param dataOffset the rows are made of the lines that start here or later
 * @param rowsAbove how many rows of titles and notes were passed over
 */
record Header(Dialect dialect, List<String> names, int cells, long dataOffset, int rowsAbove) {}
