//! Parses the text of an answer into output lines.
//!
//! An output line may itself contain spaces, commas or bars, so parsing is dictionary-based segmentation: the parser
//! builds a lattice of the matches of the program's output lines, and enumerates the paths through it.

use std::hash::{DefaultHasher, Hash, Hasher};

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;

use crate::dsl::syntax::Expectation;
use crate::explain::quote_output;

/// The limits of the segmentation. A text that exceeds one is ambiguous, unless it has an explicitly delimited parse.
const MAX_SEGMENTATIONS: usize = 256;
const MAX_COMPARED_BYTES: usize = 100_000_000;
/// The limits on the output lines, and on the characters of each, that are compared to find a suggestion.
const MAX_SUGGESTION_CANDIDATES: usize = 2000;
const MAX_SUGGESTION_CHARACTERS: usize = 80;
/// A suggestion must exceed this Jaro-Winkler similarity.
const SIMILARITY_THRESHOLD: f64 = 0.75;
/// Includes quotes and brackets, so that an array literal is a valid answer.
const SEPARATOR_CHARACTERS: &str = "|,;>→\"'`“”‘’[]";
/// The result of [`hash_multiset`] for no lines.
const EMPTY_MULTISET_HASH: u64 = 0;

/// The reason that an answer cannot be parsed, and so is not graded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum AnswerParseError {
    #[error("The answer is empty.")]
    Empty,
    /// The program never prints `line`. `suggestion` is the most similar line that it prints.
    #[error("The program never prints {}.{}", quote_output(line), format_suggestion(suggestion.as_deref()))]
    UnknownLine { line: String, suggestion: Option<String> },
    #[error(
        "The answer can be read in more than one way. Put `|` between its lines, and write a bar in a line as `\\|`."
    )]
    Ambiguous,
}

fn format_suggestion(suggestion: Option<&str>) -> String {
    match suggestion {
        Some(line) => format!(" Is that a typo for {}?", quote_output(line)),
        None => String::new(),
    }
}

/// A parser for the answers to one question.
pub(super) struct AnswerParser {
    /// The distinct lines of all possible outputs, sorted.
    dictionary: IndexSet<String>,
    /// Maps the alternative forms of a line to its index in `dictionary`: with `\|` for a bar, and in Unicode NFC.
    alias_line_indices: FxHashMap<String, usize>,
    has_line_with_bar: bool,
    /// The distinct byte lengths of the lines and their aliases, ascending.
    line_lengths: Vec<usize>,
    /// The [`hash_multiset`] of each possible output.
    output_hashes: FxHashSet<u64>,
    /// Whether a line matches regardless of its numbers, because they may be unpredictable timestamps.
    pub(super) ignores_numbers: bool,
}

/// An edge of the lattice, between two byte offsets of the answer. It spans a separator, or a line and its separator.
#[derive(Clone, Copy)]
struct LatticeEdge {
    start_offset: usize,
    end_offset: usize,
    /// The index in the dictionary of the matched line, or `None` for a separator alone.
    line_index: Option<usize>,
}

impl AnswerParser {
    /// Creates a parser for the possible `outputs`, each a list of trimmed, non-empty lines.
    pub(super) fn new<'a>(outputs: impl IntoIterator<Item = Vec<&'a str>>) -> AnswerParser {
        let mut distinct_lines = FxHashSet::default();
        let mut output_hashes = FxHashSet::default();
        for output in outputs {
            output_hashes.insert(hash_multiset(&output));
            distinct_lines.extend(output);
        }
        let mut dictionary: IndexSet<String> = distinct_lines.into_iter().map(String::from).collect();
        dictionary.sort();

        let mut alias_line_indices = FxHashMap::default();
        for (line_index, line) in dictionary.iter().enumerate() {
            if line.contains('|') {
                let escaped_line = Expectation::join_lines(&[line]);
                alias_line_indices.insert(escaped_line.nfc().collect(), line_index);
                alias_line_indices.insert(escaped_line, line_index);
            }
            if !unicode_normalization::is_nfc(line) {
                alias_line_indices.insert(line.nfc().collect(), line_index);
            }
        }
        let has_line_with_bar = dictionary.iter().any(|line| line.contains('|'));

        let all_lines = dictionary.iter().chain(alias_line_indices.keys());
        let mut line_lengths: Vec<usize> = all_lines.map(String::len).collect();
        line_lengths.sort_unstable();
        line_lengths.dedup();

        AnswerParser {
            dictionary,
            alias_line_indices,
            has_line_with_bar,
            line_lengths,
            output_hashes,
            ignores_numbers: false,
        }
    }

    /// Returns the output lines that `text` lists. The result includes empty lines that newlines or bars delimit.
    ///
    /// Canonically equivalent Unicode text is the same line, unless the program prints both forms.
    pub(super) fn parse_answer(&self, text: &str) -> Result<Vec<String>, AnswerParseError> {
        match self.parse_unnormalized_text(text) {
            Err(AnswerParseError::UnknownLine { .. }) if !unicode_normalization::is_nfc(text) => {
                self.parse_unnormalized_text(&text.nfc().collect::<String>())
            }
            result => result,
        }
    }

    /// Returns the distinct lines of all possible outputs.
    pub(super) fn list_output_lines(&self) -> Vec<&str> {
        self.dictionary.iter().map(String::as_str).collect()
    }

    fn parse_unnormalized_text(&self, text: &str) -> Result<Vec<String>, AnswerParseError> {
        let text = text.trim_start_matches('\u{feff}').trim();
        if text.is_empty() {
            if self.output_hashes.contains(&EMPTY_MULTISET_HASH) {
                return Ok(Vec::new());
            }
            return Err(AnswerParseError::Empty);
        }

        let has_newlines = text.contains('\n');
        let fields = if has_newlines {
            text.lines().map(|line| line.trim().to_owned()).collect()
        } else {
            Expectation::split_lines(text)
        };
        // Newlines are always delimiters. Bars are too, unless an output line contains one.
        let has_unambiguous_delimiters = fields.len() > 1 && (has_newlines || !self.has_line_with_bar);
        match self.match_fields(fields) {
            Some(lines) if has_unambiguous_delimiters || self.is_output_permutation(&lines) => Ok(lines),
            delimited_lines => self.segment_text(text, delimited_lines),
        }
    }

    /// Parses `text` with any separators. `delimited_lines` is its parse with only newlines or bars, if it has one.
    ///
    /// Prefers a permutation of a possible output, then `delimited_lines`, then any other segmentation.
    fn segment_text(&self, text: &str, delimited_lines: Option<Vec<String>>) -> Result<Vec<String>, AnswerParseError> {
        let edges = self.build_lattice(text).ok_or(AnswerParseError::Ambiguous)?;
        let Some(mut segmentations) = self.enumerate_segmentations(&edges, text.len()) else {
            return delimited_lines.ok_or(AnswerParseError::Ambiguous);
        };
        if segmentations.iter().any(|lines| self.is_output_permutation(lines)) {
            segmentations.retain(|lines| self.is_output_permutation(lines));
        } else if let Some(lines) = delimited_lines {
            return Ok(lines);
        }

        if segmentations.len() > 1 {
            return Err(AnswerParseError::Ambiguous);
        }
        match segmentations.pop() {
            Some(lines) if lines.is_empty() => Err(AnswerParseError::Empty),
            Some(lines) => Ok(lines.into_iter().map(String::from).collect()),
            None => {
                let max_reachable_offset = edges.iter().map(|edge| edge.end_offset).max().unwrap_or(0);
                let line = extract_field(text, max_reachable_offset);
                let suggestion = self.find_similar_line(&line);
                Err(AnswerParseError::UnknownLine { line, suggestion })
            }
        }
    }

    /// Returns whether `lines` is a permutation of a possible output.
    fn is_output_permutation(&self, lines: &[impl AsRef<str>]) -> bool {
        self.output_hashes.contains(&hash_multiset(lines))
    }

    /// Maps each of `fields` to its output line. Returns `None` if one matches no line, or if all are empty.
    fn match_fields(&self, fields: Vec<String>) -> Option<Vec<String>> {
        // The value is `None` if several lines have the same pattern.
        let mut lines_by_pattern = FxHashMap::<String, Option<&String>>::default();
        if self.ignores_numbers {
            for line in &self.dictionary {
                lines_by_pattern
                    .entry(mask_numbers(line))
                    .and_modify(|unique_line| *unique_line = None)
                    .or_insert(Some(line));
            }
        }

        let mut lines = Vec::new();
        for field in fields {
            if field.is_empty() {
                lines.push(field);
            } else if let Some(line_index) = self.find_line_index(&field) {
                lines.push(self.dictionary[line_index].clone());
            } else {
                let unique_line = lines_by_pattern.get(&mask_numbers(&field)).copied().flatten()?;
                lines.push(unique_line.clone());
            }
        }
        if lines.iter().all(String::is_empty) {
            return None;
        }
        Some(lines)
    }

    /// Returns the index in the dictionary of `text`, which may be an alias.
    fn find_line_index(&self, text: &str) -> Option<usize> {
        let line_index = self.dictionary.get_index_of(text);
        line_index.or_else(|| self.alias_line_indices.get(text).copied())
    }

    /// Returns the edges that are reachable from offset 0, sorted by start offset.
    ///
    /// Returns `None` if that needs more than [`MAX_COMPARED_BYTES`].
    fn build_lattice(&self, text: &str) -> Option<Vec<LatticeEdge>> {
        let mut edges = Vec::new();
        let mut compared_byte_count = 0;
        let mut is_reachable = vec![false; text.len() + 1];
        is_reachable[0] = true;

        for start_offset in 0..text.len() {
            if !is_reachable[start_offset] {
                continue;
            }
            let mut add_edge = |end_offset: usize, line_index: Option<usize>| {
                is_reachable[end_offset] = true;
                edges.push(LatticeEdge {
                    start_offset,
                    end_offset,
                    line_index,
                });
            };
            if let Some(separator_length) = match_separator(&text[start_offset..]) {
                add_edge(start_offset + separator_length, None);
            }
            for line_length in &self.line_lengths {
                let line_end = start_offset + line_length;
                if line_end > text.len() {
                    break;
                }
                compared_byte_count += 1;
                let Some(terminator_length) = match_line_terminator(text, line_end) else {
                    continue;
                };
                compared_byte_count += line_length;
                if let Some(line_index) = self.find_line_index(&text[start_offset..line_end]) {
                    add_edge(line_end + terminator_length, Some(line_index));
                }
            }
            if compared_byte_count > MAX_COMPARED_BYTES {
                return None;
            }
        }
        Some(edges)
    }

    /// Returns the distinct line sequences of the paths from offset 0 to `text_length`, by depth-first search.
    ///
    /// Returns `None` if there are too many paths.
    fn enumerate_segmentations(&self, edges: &[LatticeEdge], text_length: usize) -> Option<IndexSet<Vec<&str>>> {
        let mut can_reach_end = vec![false; text_length + 1];
        can_reach_end[text_length] = true;
        for edge in edges.iter().rev() {
            can_reach_end[edge.start_offset] |= can_reach_end[edge.end_offset];
        }
        let get_outgoing_edges = |offset: usize| {
            let first_index = edges.partition_point(|edge| edge.start_offset < offset);
            edges[first_index..]
                .iter()
                .take_while(move |edge| edge.start_offset == offset)
                .filter(|edge| can_reach_end[edge.end_offset])
        };

        // The cost of a path is proportional to `text_length`, so a long text has a lower limit.
        let max_path_count = (MAX_COMPARED_BYTES / 16 / text_length).clamp(2, MAX_SEGMENTATIONS);
        let mut path_count = 0;
        let mut segmentations = IndexSet::new();
        let mut lines = Vec::new();
        // Each entry is an edge, and the number of lines that precede it on its path.
        let mut stack: Vec<(&LatticeEdge, usize)> = get_outgoing_edges(0).map(|edge| (edge, 0)).collect();
        while let Some((edge, preceding_line_count)) = stack.pop() {
            lines.truncate(preceding_line_count);
            if let Some(line_index) = edge.line_index {
                lines.push(self.dictionary[line_index].as_str());
            }
            for next_edge in get_outgoing_edges(edge.end_offset) {
                stack.push((next_edge, lines.len()));
            }
            if edge.end_offset == text_length {
                path_count += 1;
                if path_count > max_path_count {
                    return None;
                }
                segmentations.insert(lines.clone());
            }
        }
        Some(segmentations)
    }

    /// Returns the output line that is most similar to `unknown_line`, if one exceeds [`SIMILARITY_THRESHOLD`].
    fn find_similar_line(&self, unknown_line: &str) -> Option<String> {
        let normalize_line = |line: &str| {
            let prefix: String = line.chars().take(MAX_SUGGESTION_CHARACTERS).collect();
            prefix.to_lowercase()
        };
        let normalized_unknown_line = normalize_line(unknown_line);
        let mut best_line = None;
        let mut max_similarity = 0.0;
        for line in self.dictionary.iter().take(MAX_SUGGESTION_CANDIDATES) {
            let similarity = strsim::jaro_winkler(&normalize_line(line), &normalized_unknown_line);
            if similarity > SIMILARITY_THRESHOLD && similarity >= max_similarity {
                max_similarity = similarity;
                best_line = Some(line);
            }
        }
        best_line.cloned()
    }
}

/// Returns the trimmed field of `text` that contains `offset`.
///
/// The delimiter is the first of newline, bar and comma that `text` contains, or else whitespace.
fn extract_field(text: &str, offset: usize) -> String {
    let delimiter = ['\n', '|', ','].into_iter().find(|candidate| text.contains(*candidate));
    let is_delimiter = |character: char| match delimiter {
        Some(delimiter) => character == delimiter,
        None => character.is_whitespace(),
    };
    let prefix = text[..offset].rsplit(is_delimiter).next().unwrap_or_default();
    let suffix = text[offset..].split(is_delimiter).next().unwrap_or_default();
    format!("{prefix}{suffix}").trim().to_owned()
}

/// Returns the byte length of the separator at the start of `text`, if there is one.
pub(super) fn match_separator(text: &str) -> Option<usize> {
    if text.starts_with("->") || text.starts_with("=>") {
        return Some(2);
    }
    let character = text.chars().next()?;
    if character.is_whitespace() || SEPARATOR_CHARACTERS.contains(character) {
        return Some(character.len_utf8());
    }
    None
}

/// Returns the byte length of the separator at `offset`, or 0 at the end of `text`, or `None` if no line can end there.
pub(super) fn match_line_terminator(text: &str, offset: usize) -> Option<usize> {
    let remaining_text = text.get(offset..)?;
    if remaining_text.is_empty() {
        return Some(0);
    }
    match_separator(remaining_text)
}

/// Returns a hash of the non-empty `lines` that is independent of their order.
fn hash_multiset(lines: &[impl AsRef<str>]) -> u64 {
    let mut multiset_hash = EMPTY_MULTISET_HASH;
    for line in lines {
        let line = line.as_ref();
        if !line.is_empty() {
            let mut hasher = DefaultHasher::new();
            line.hash(&mut hasher);
            multiset_hash = multiset_hash.wrapping_add(hasher.finish());
        }
    }
    multiset_hash
}

/// Replaces each sequence of digits and dots in `line` with one `0`.
fn mask_numbers(line: &str) -> String {
    let mut pattern = String::new();
    for character in line.chars() {
        let is_numeric = character.is_ascii_digit() || character == '.';
        if !is_numeric {
            pattern.push(character);
        } else if !pattern.ends_with('0') {
            pattern.push('0');
        }
    }
    pattern
}
