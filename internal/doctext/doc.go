// Package doctext gives the text of PDF, DOCX, XLSX, TXT and CSV files.
//
// PDF text comes in the order in which the file draws it, with spaces and line
// breaks rebuilt from the positions of the glyphs: a gap of 0.15 em is a space,
// also in a heading whose letters are set apart. A scan has no text. A DOCX
// gives its body, then its notes, headers and footers. An XLSX gives each
// sheet's name and its cells as they are displayed. In both, a table row is a
// line with tabs between the cells. TXT and CSV files are only decoded.
//
// # Limits
//
// A file beyond a limit is an error; no text is cut short silently.
//
//   - 16 MB of text.
//   - 60 seconds and 512 MB of memory for a PDF or Office file. Two are read at
//     a time.
//   - An Office file may have 10,000 parts that unpack to 256 MB in all. Past
//     16 MB, that may be at most 200 times the size of the file.
//   - A PDF that needs a password or is encrypted with AES-256, whose
//     cross-reference table is damaged, or whose text streams use a filter other
//     than Flate and ASCII85 is not read. A glyph that its font does not map to
//     Unicode becomes U+FFFD.
//
// # Isolation
//
// A few hundred bytes can make the PDF library loop for ever, overflow its stack
// or ask for terabytes, and Go can recover from none of these. So PDF and Office
// files are read in a child process: the running program is started again, and
// this package's init function takes it over before main.
package doctext
