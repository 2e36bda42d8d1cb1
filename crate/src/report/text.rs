//! The report for a terminal.

use super::Chapter;
use crate::base::units::counted;
use crate::explain::{caveats, plain, summary};
use crate::query::table::{Content, Table};
use crate::query::{overview, sources};

const WIDTH: usize = 100;
const FINDINGS_SHOWN: usize = 10;
const ROWS_SHOWN: usize = 5;
const SOURCES_SHOWN: usize = 30;

#[derive(Default)]
struct Page(String);

impl Page {
    /// Wraps prose after `lead`, and indents further lines to match.
    fn paragraph(&mut self, lead: &str, prose: &str) {
        let (mut line, indent) = (lead.to_owned(), lead.chars().count());
        for word in plain(prose).split(' ') {
            let length = line.chars().count();
            if length > indent && length + word.chars().count() >= WIDTH {
                self.line(&std::mem::replace(&mut line, " ".repeat(indent)));
            } else if length > indent {
                line.push(' ');
            }
            line.push_str(word);
        }
        self.line(&line);
    }

    fn line(&mut self, text: &str) {
        self.0.extend([text.trim_end(), "\n"]);
    }

    fn list(&mut self, title: &str, items: impl IntoIterator<Item = String>) {
        for (index, item) in items.into_iter().enumerate() {
            if index == 0 {
                self.line(&format!("   {title}"));
            }
            self.paragraph("   - ", &item);
        }
    }

    fn table(&mut self, table: &Table) {
        let header = table.columns.iter().map(|column| column.label.clone()).collect();
        let body = table.rows.iter().map(|row| row.cells.iter().map(|cell| cell.text.clone()).collect());
        let rows: Vec<Vec<String>> = [header].into_iter().chain(body).collect();
        self.line(&format!("\n{}", table.title));
        for row in &rows {
            let cells = row.iter().enumerate().map(|(at, text)| {
                let width = rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0);
                if table.columns[at].content == Content::Number {
                    format!("  {text:>width$}")
                } else {
                    format!("  {text:<width$}")
                }
            });
            self.line(&cells.collect::<String>());
        }
        for note in table.rest.iter().chain([&table.note]).filter(|note| !note.is_empty()) {
            self.paragraph("  ", note);
        }
    }

    fn chapter(&mut self, chapter: &Chapter) {
        let scope = &chapter.scope;
        self.paragraph(&format!("{}  ", scope.cluster.verdict.severity.name().to_uppercase()), &scope.headline());
        self.paragraph("", &scope.urgency());
        self.paragraph("", &overview::description(scope));
        self.line(&chapter.figures());
        if !chapter.filter().is_empty() {
            self.paragraph("Filter: ", &chapter.filter().join("; "));
        }
        caveats::of_cluster(scope).iter().for_each(|caveat| self.paragraph("Note: ", caveat));
        let findings = chapter.findings();
        for (number, finding) in (1..).zip(findings.iter().take(FINDINGS_SHOWN)) {
            let explanation = scope.explain(finding);
            let rating = format!("[{}, {}]", finding.severity.name(), finding.diagnosis.confidence.name());
            self.line("");
            self.paragraph(&format!("{number}. "), &format!("{} {rating}", explanation.what_happened));
            self.list(
                "Evidence",
                explanation.evidence.into_iter().map(|evidence| match evidence.record {
                    Some(record) => {
                        let path = scope.names.file(&scope.store.files[scope.store.source_of(record).file].path);
                        format!("{} ({path}:{})", evidence.text, scope.store.records[record].line + 1)
                    }
                    None => evidence.text,
                }),
            );
            self.list("Ruled out", explanation.ruled_out);
            self.list("Not settled", explanation.open_question);
            self.list("Impact", explanation.impact);
            self.line("   Confirm");
            for check in explanation.checks {
                self.paragraph("   - ", check.limit);
                self.line(&format!("       {}", check.command));
            }
            self.list("Remedy", [explanation.remedy]);
        }
        if findings.len() > FINDINGS_SHOWN {
            self.line(&format!("\n{} in --format json.", counted(findings.len() - FINDINGS_SHOWN, "milder finding")));
        }
        if !scope.cluster.advice.is_empty() {
            self.line("\nAdvice");
            scope.cluster.advice.iter().for_each(|advice| self.paragraph("  - ", &scope.advise(advice).text));
        }
        chapter.top_tables(ROWS_SHOWN).iter().for_each(|table| self.table(table));
    }
}

pub(super) fn write(chapters: &[Chapter]) -> String {
    let mut page = Page::default();
    if let Some(summary) = chapters.first().and_then(|chapter| summary::across_clusters(&chapter.scope)) {
        page.paragraph("", &summary);
        page.line("");
    }
    for (index, chapter) in chapters.iter().enumerate() {
        if chapters.len() > 1 {
            page.line(&format!("{}== {} ==", if index > 0 { "\n" } else { "" }, chapter.scope.cluster_name()));
        }
        page.chapter(chapter);
    }
    if let Some(chapter) = chapters.first() {
        let sources = sources::table(&chapter.scope, SOURCES_SHOWN);
        page.table(&Table { rest: sources.rest.map(|rest| rest + " The JSON report names them all."), ..sources });
    }
    page.0
}
