use etcdscope::chart::draw;
use etcdscope::chart::draw::Surface;
use etcdscope::chart::ink::Theme;
use etcdscope::query::explorer::{Explorer, Inquiry};
use etcdscope::query::filter::Filter;
use etcdscope::query::table::Room;
use etcdscope::query::{Chart, Comparison, List, LogFilter, Order, View, Viewpoint};
use etcdscope::store::text::NoDisk;

use crate::lines::*;
use crate::reading::*;

const SURFACE: Surface =
    Surface { width: 900.0, height: 300.0, pixel_ratio: 1.0, theme: Theme::Light, stands_alone: true };

fn column(inquiry: &Inquiry, list: &List, offset: usize, count: usize, column: usize) -> Vec<String> {
    let window = Explorer::default().window(inquiry, list, offset, count).unwrap();
    window.table.rows.iter().map(|row| row.cells[column].text.clone()).collect()
}

#[test]
fn any_window_of_the_log_is_a_slice_of_the_whole_in_order_of_time() {
    let investigation = investigate(&logs_in("recordings/network-partition-3.4-text"));
    let inquiry = Inquiry { investigation: &investigation, disk: &NoDisk, viewpoint: &Viewpoint::default() };
    let list = List::Log { log: LogFilter::default() };
    assert!(column(&inquiry, &list, 0, usize::MAX, 0).is_sorted());
    let whole = column(&inquiry, &list, 0, usize::MAX, 3);
    for offset in (0..whole.len() - 5).step_by(7) {
        assert_eq!(column(&inquiry, &list, offset, 5, 3), whole[offset..offset + 5]);
    }
}

#[test]
fn a_long_list_is_sorted_beyond_its_first_screens() {
    let log: String =
        (0..10_000).map(|index| read_apply(index * 1000, 200, &format!("/{:04}", index * 7 % 10_000))).collect();
    let investigation = investigate(&[("etcd.log", log)]);
    let inquiry = Inquiry { investigation: &investigation, disk: &NoDisk, viewpoint: &Viewpoint::default() };
    let by_key = List::Requests { order: Order { column: 5, descending: false } };
    assert_eq!(column(&inquiry, &by_key, 0, 2, 5), ["/0000", "/0001"]);
    assert_eq!(column(&inquiry, &by_key, 9998, 9, 5), ["/9998", "/9999"]);
    assert_eq!(column(&inquiry, &by_key, 1998, 2, 5), ["/1998", "/1999"]);
}

#[test]
fn a_text_filter_selects_requests_by_their_raw_lines() {
    let investigation =
        investigate(&[("etcd.log", read(0, 200, "/Till", AGREEMENT) + &read(900, 200, "/cart", AGREEMENT))]);
    let viewpoint =
        &Viewpoint { filter: Filter { text: Some("tILL".into()), ..Filter::default() }, ..Viewpoint::default() };
    let inquiry = Inquiry { investigation: &investigation, disk: &NoDisk, viewpoint };
    assert_eq!(column(&inquiry, &List::Requests { order: Order::default() }, 0, 9, 5), ["/Till"]);
}

#[test]
fn details_show_raw_lines_between_their_neighbours() {
    let investigation = investigate(&[("etcd.log", format!("a\nb\nc\n{}d\ne\nf\n", read_apply(0, 200, "/a")))]);
    let inquiry = Inquiry { investigation: &investigation, disk: &NoDisk, viewpoint: &Viewpoint::default() };
    let blocks =
        serde_json::to_value(Explorer::default().view(&inquiry, &View::Request { index: 0 }).unwrap()).unwrap();
    let lines = blocks.as_array().unwrap().iter().find_map(|block| block["lines"].as_array()).unwrap();
    let shown: Vec<_> =
        lines.iter().map(|line| format!("{}{}", line["number"], &line["text"].as_str().unwrap()[..1])).collect();
    assert_eq!(shown, ["2b", "3c", "4{", "5d", "6e"]);
}

#[test]
fn a_crowded_timeline_still_shows_its_slowest_request_and_escapes_names() {
    let reads: String =
        (0..4000).map(|index| read_apply(9000 + index * 1000, if index == 77 { 950 } else { 110 }, "/a")).collect();
    let investigation = investigate(&[("etcd.log", start(0, 1, 1).replace("\"m1\"", "\"<b>&\"") + &reads)]);
    let inquiry = Inquiry { investigation: &investigation, disk: &NoDisk, viewpoint: &Viewpoint::default() };
    let svg = draw::svg(&Explorer::default().figure(&inquiry, Chart::Timeline, &SURFACE).unwrap(), SURFACE);
    assert!(svg.contains("denser") && svg.contains("950 ms") && svg.contains("logged from 100 ms"));
    assert!(svg.contains("&lt;b&gt;&amp;") && !svg.contains("<b>"));
}

#[test]
fn a_list_that_is_cut_keeps_the_gravest_says_by_how_much_and_grows_on_request() {
    let run = |index: i64| {
        let trouble = if index == 29 { slow_sync(index * 60_000 + 9000, 3000) } else { String::new() };
        (format!("{index}.log"), (start(index * 60_000, 1, 1) + &trouble).replace("\"c1\"", &format!("\"c{index}\"")))
    };
    let investigation = investigate(&(0..30).map(run).collect::<Vec<_>>());
    let table = |room| {
        let viewpoint = &Viewpoint { room: Room(room), ..Viewpoint::default() };
        let inquiry = Inquiry { investigation: &investigation, disk: &NoDisk, viewpoint };
        let blocks = Explorer::default().view(&inquiry, &View::Compare { sides: Comparison::Clusters });
        serde_json::to_value(blocks).unwrap()[1]["table"].take()
    };
    assert_eq!(
        [&table(0)["rows"][0]["cells"][0]["text"], &table(0)["rest"]],
        ["29.log", "6 milder clusters not shown."]
    );
    assert_eq!((table(1)["rows"].as_array().unwrap().len(), table(1)["rest"].as_str()), (30, None));
}
