//! The page's data and the SVG. `tests/real/view.sh` tests the page itself, in a browser.

use std::path::Path;

use super::data::{Location, PackedTrace, PageData};
use super::page::create_page_data;
use super::{ViewOptions, render_page, render_slides};
use crate::explain::Analysis;
use crate::test_support::resolve_project_path;
use crate::{Budget, Language, Options, Program, Source};

const OPTIONS: ViewOptions = ViewOptions {
    order_index: 0,
    effort: 1,
    hides_future_output: false,
};
const MARKUP: &str = "</script><img src=x onerror=alert(1)><!-- ]]> &amp; {\"data\":null}";

fn analyse_program(name: &str, text: &str) -> Analysis {
    let options = Options {
        language: Language::from_path(Path::new(name)).unwrap(),
        ..Options::default()
    };
    let program = Program::load(Source::new(name, None, text), options).unwrap();
    let prediction = crate::predict(&program, Budget::QUICK).unwrap();
    Analysis::new(program, prediction, 1_000_000)
}

fn create_data(name: &str, text: &str) -> PageData {
    create_page_data(&analyse_program(name, text), OPTIONS)
}

fn list_descriptions(page: &PageData, trace_index: usize) -> Vec<&str> {
    page.traces[trace_index]
        .steps
        .iter()
        .map(|step| &*page.texts[step.description])
        .collect()
}

fn list_output(page: &PageData, trace_index: usize) -> Vec<&str> {
    page.traces[trace_index]
        .output
        .iter()
        .map(|line| &*page.texts[line.text])
        .collect()
}

fn analyse_recorded_cases() -> impl Iterator<Item = Analysis> {
    ["loop", "js", "browser"]
        .into_iter()
        .flat_map(|directory| std::fs::read_dir(resolve_project_path("tests/cases").join(directory)).unwrap())
        .map(|entry| entry.unwrap().path())
        .filter(|path| Language::from_path(path).is_some())
        .map(|path| {
            analyse_program(
                path.file_name().unwrap().to_str().unwrap(),
                &std::fs::read_to_string(&path).unwrap(),
            )
        })
}

/// Returns each non-empty queue at step `step_index`, as the indices of its jobs, of which there are `job_count`.
fn list_queued_jobs(packed: &PackedTrace, step_index: usize, job_count: usize) -> Vec<Vec<usize>> {
    let is_queued_job = |item_index: &usize| {
        let item = &packed.items[*item_index];
        *item_index < job_count
            && item.enqueue_step <= step_index
            && item.dequeue_step.is_none_or(|dequeue_step| dequeue_step > step_index)
    };
    let mut queues: Vec<Vec<usize>> = packed
        .items_by_queue
        .iter()
        .map(|items| items.iter().copied().filter(is_queued_job).collect())
        .collect();
    queues.retain(|jobs| !jobs.is_empty());
    queues
}

#[test]
fn packed_trace_has_output_of_its_order_and_queues_of_its_trace() {
    let mut checked_queue_count = 0;
    for analysis in analyse_recorded_cases() {
        let name = &analysis.program.source.name;
        let page = create_page_data(&analysis, OPTIONS);
        for (trace_index, packed) in page
            .traces
            .iter()
            .enumerate()
            .filter(|(_, packed)| !packed.is_truncated)
            .take(8)
        {
            let order = &analysis.prediction.orders[packed.order_index];
            let mut expected_lines: Vec<&str> = order.lines.iter().map(|line| &*line.text).collect();
            expected_lines.extend(order.fatal_message().into_iter().flat_map(str::lines));
            assert!(
                analysis.prediction.reads_clock || list_output(&page, trace_index) == expected_lines,
                "{name}"
            );

            let trace = analysis.trace(packed.order_index);
            for &job_index in trace.execution_order.iter().take(40) {
                let mut queues =
                    list_queued_jobs(packed, packed.items[job_index].start_step.unwrap(), trace.jobs.len());
                queues.sort_by_key(|jobs| trace.jobs[jobs[0]].queue);
                let expected_queues: Vec<Vec<usize>> = trace
                    .queues_before(trace.jobs[job_index].start_record.unwrap() + 1)
                    .into_iter()
                    .map(|(_, jobs)| jobs.iter().map(|job| job.job_index).collect())
                    .collect();
                assert_eq!(queues, expected_queues, "{name}");
                checked_queue_count += queues.len();
            }
        }
    }
    assert!(checked_queue_count > 500, "{checked_queue_count}");
}

#[test]
fn each_waiter_is_replaced_by_microtask_when_its_promise_settles() {
    for (name, text) in [
        (
            "a.loop",
            "async { await sleep(5); log 1 }\npromise { log 2 } then { log 3 } finally { log 4 }",
        ),
        (
            "a.js",
            "(async () => { await new Promise((r) => setTimeout(r)); })().then(() => 1).finally(() => 2);",
        ),
    ] {
        let packed = &create_data(name, text).traces[0];
        let waiter_indices = packed.items_by_queue.last().unwrap();
        assert!(waiter_indices.len() >= 3, "{name}");
        for &waiter_index in waiter_indices {
            let waiter = &packed.items[waiter_index];
            let microtask = packed
                .items
                .iter()
                .find(|item| item.waiter_item == Some(waiter_index))
                .expect(name);
            assert_eq!(microtask.location, waiter.location, "{name}");
            assert_eq!(Some(microtask.enqueue_step), waiter.dequeue_step, "{name}");
        }
    }
}

#[test]
fn two_orders_reference_each_other_at_their_divergence() {
    let page = create_data(
        "race.loop",
        "timeout 0 { log 'timeout' }\nimmediate { log 'immediate' }",
    );
    let first = page.traces[0].divergences[0];
    let second = page.traces[1].divergences[0];
    assert_eq!(first.other_trace_index, 1);
    assert_eq!(first.step_index, second.other_step_index);
    assert_eq!(first.other_step_index, second.step_index);
    assert!(list_descriptions(&page, 0)[first.step_index].contains("the `immediate` on line 2 is next"));
    assert!(list_descriptions(&page, 1)[second.step_index].starts_with("The `timeout` on line 1 was due"));
    assert!(page.texts[first.description].contains("when the loop checks its timers"));
}

#[test]
fn page_of_typical_puzzle_is_small() {
    for analysis in analyse_recorded_cases() {
        if analysis.prediction.orders.len() <= 6 && analysis.trace(0).records.len() < 500 {
            assert!(
                render_page(&analysis, OPTIONS).html.len() < 150_000,
                "{}",
                analysis.program.source.name
            );
        }
    }
}

#[test]
fn crash_ends_with_its_error_and_location() {
    let page = create_data("a.loop", "timeout { log 'never' }\ntick { throw error('boom') }");
    assert_eq!(list_output(&page, 0), ["Error: boom"]);
    assert_eq!(page.texts[page.traces[0].termination], "exit code 1");
    let last_step = page.traces[0].steps.last().unwrap();
    assert_eq!(page.locations[last_step.location.unwrap()].line, 2);
}

#[test]
fn run_that_exceeds_step_limit_is_truncated_with_explanation() {
    let page = create_data("a.loop", "fn again() { promise { } then { again() } }\nagain()");
    let packed = &page.traces[0];
    let descriptions = list_descriptions(&page, 0);
    assert!(packed.is_truncated);
    assert_eq!(descriptions.len(), 3001);
    assert!(descriptions[3000].starts_with("Cut short after 3000 steps."));
    assert!(descriptions[3000].contains("again and again"));

    let affected_items = packed.steps.iter().filter_map(|step| step.affected_item.as_ref());
    let mut item_indices = packed.items_by_queue.iter().flatten().chain(affected_items);
    assert!(item_indices.all(|item_index| *item_index < packed.items.len()));
}

#[test]
fn locations_count_utf16_units_from_one() {
    let page = create_data("a.loop", "// é\r\nlet a = '😀'; tick { }");
    let expected = Location {
        file_index: 0,
        line: 2,
        column: 15,
        end_line: 2,
        end_column: 19,
    };
    assert!(page.locations.contains(&expected), "{:?}", page.locations);
}

#[test]
fn browser_paints_after_its_frame_callbacks() {
    let page = create_data("a.loop", "// @runtime browser\nframe { microtask { } }\ntimeout { }");
    let mut node_names: Vec<_> = page.traces[0]
        .steps
        .iter()
        .map(|step| page.nodes[step.node_index].name)
        .collect();
    node_names.dedup();
    assert_eq!(
        node_names,
        ["script", "task", "idle", "frames", "microtasks", "render", "idle"]
    );
}

#[test]
fn markup_in_name_and_output_is_escaped() {
    let analysis = analyse_program("<b>.loop", &format!("log '{MARKUP}'\nlog ']]><a>&\u{1b}'"));
    let html = render_page(&analysis, OPTIONS).html;
    let (_, data_element) = html.split_once("id=\"data\">").unwrap();
    let data: serde_json::Value = serde_json::from_str(data_element.split_once("</script>").unwrap().0).unwrap();
    let text_index = data["traces"][0]["output"][0][0].as_u64().unwrap() as usize;
    assert_eq!(data["texts"][text_index], MARKUP);
    assert!(!html.contains("<img") && !html.contains("<b>"));

    let svg = render_slides(&analysis, OPTIONS).documents.concat();
    assert!(svg.contains("&lt;/script&gt;&lt;img") && svg.contains(">]]&gt;&lt;a&gt;&amp;<"));
    assert!(!svg.contains("<b>"));
}

fn render_documents(text: &str) -> Vec<String> {
    render_slides(&analyse_program("a.loop", text), OPTIONS).documents
}

/// Returns the numeric value of each attribute `name` in `svg`.
fn list_attribute_values(svg: &str, name: &str) -> Vec<f32> {
    svg.split(&format!(" {name}='"))
        .skip(1)
        .map(|rest| rest.split('\'').next().unwrap().parse().unwrap())
        .collect()
}

#[test]
fn slides_split_instead_of_shrinking_text() {
    for (callback_count, expected_slide_count) in [(5, 1), (25, 1), (100, 4)] {
        let documents = render_documents(&format!(
            "for i in 0..{callback_count} {{ immediate {{ log `line-${{i}}` }} }}"
        ));
        assert_eq!(documents.len(), expected_slide_count);
        for svg in &documents {
            assert!(svg.contains("viewBox='0 0 1920 1080'") && svg.contains("for i in 0.."));
            assert!(list_attribute_values(svg, "font-size").iter().all(|size| *size >= 18.0));
            assert!(list_attribute_values(svg, "y").iter().all(|y| *y < 1080.0));
            assert!(svg.contains(">check<") && !svg.contains(">poll<"));
        }
        let svg = documents.concat();
        assert!((0..callback_count).all(|index| svg.matches(&format!(">line-{index}<")).count() == 1));
    }
}

#[test]
fn slides_hold_whole_output_lines() {
    let svg = render_documents("let text = ''; for i in 0..300 { text += 'é' }; for i in 0..12 { log text }").concat();
    let output_texts = svg.split('>').filter(|text| !text.contains("text +="));
    assert_eq!(
        output_texts.map(|text| text.matches('é').count()).sum::<usize>(),
        300 * 12
    );
}

#[test]
fn blocking_callback_is_drawn_taller() {
    let find_max_height = |duration_ms| {
        let svg = render_documents(&format!("immediate {{ busy({duration_ms}) }}")).concat();
        let marks: String = svg
            .lines()
            .filter(|line| line.contains("fill='#15703a' fill-opacity='1'"))
            .collect();
        list_attribute_values(&marks, "height").into_iter().fold(0.0, f32::max)
    };
    assert!(find_max_height(3000) > 2.0 * find_max_height(30) && find_max_height(30) > 2.0 * find_max_height(1));
}

#[test]
fn slides_of_long_run_stop_and_say_so() {
    let documents = render_documents("for i in 0..5000 { immediate { } }");
    assert_eq!(documents.len(), 12);
    assert!(documents[11].contains("5000 callbacks") && documents[11].contains("the run goes on"));
}

#[test]
fn every_recorded_case_has_slides_within_bounds() {
    for analysis in analyse_recorded_cases() {
        let svg = render_slides(&analysis, OPTIONS).documents.concat();
        assert!(
            list_attribute_values(&svg, "x").iter().all(|x| *x <= 1872.0),
            "{}",
            analysis.program.source.name
        );
    }
}
