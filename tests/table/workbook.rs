//! Workbooks. `tests/workbooks` holds one invented table, written by Python's csv, openpyxl 3.1.5, xlwt 1.3.0,
//! pyxlsbwriter 0.1.0 and odfpy 1.4.1. `sheets.xlsx` has it below a title on its second sheet.

use crate::support::*;
use postcal::table::{ReadOptions, Table, TableError, write_rows};

/// The workbook with some of its XML replaced.
fn edited(path: &str, from: &str, to: &str) -> Vec<u8> {
    let mut parts = unzip(&fixture(path));
    let (_, content) = parts.iter_mut().find(|(_, content)| String::from_utf8_lossy(content).contains(from)).unwrap();
    *content = String::from_utf8_lossy(content).replacen(from, to, 1).into_bytes();
    zip(&parts)
}

#[test]
fn every_format_gives_the_values_of_the_csv() {
    let expected = select(fixture("workbooks/clinic.csv"), "*").unwrap();
    // Python: (date(2023, 12, 25) - date(1899, 12, 30)).days
    assert_eq!(
        values(&expected).iter().map(|column| column[0]).collect::<Vec<_>>(),
        [0.0, -1.75, 1000.0, 0.0, 1.0, 45285.0, 1.0, 0.0]
    );
    for name in ["clinic.xlsx", "clinic.xls", "clinic.xlsb", "clinic.ods", "sheets.xlsx"] {
        let selection = select(fixture(&format!("workbooks/{name}")), "*").unwrap();
        assert!(values(&selection) == values(&expected), "{name}");
    }
}

#[test]
fn the_sheet_with_the_data_is_found_or_chosen() {
    let bytes = fixture("workbooks/sheets.xlsx");
    let open = |sheet: Option<&str>| {
        Table::read(&bytes, &ReadOptions { sheet: sheet.map(Into::into), decimal: None }, &mut |_| {})
    };
    let table = open(None).unwrap();
    assert_eq!((table.preview().sheets, table.preview().sheet), (names("Notes,Data,Typed"), Some("Data".into())));
    assert_eq!(table.row_number(0), 5);
    assert!(notice_codes(&table.select(&roles("")).unwrap()).contains(&"sheet-chosen"));
    assert_refused(open(Some("Dta")), &["\"Dta\"", "\"Notes\", \"Data\""]);

    // Number cells beside text with decimal commas, dates before 1900, and an error.
    let typed = open(Some("typed")).unwrap();
    assert_eq!(*typed.numbers("mixed").unwrap(), [1.234, 2.5, 1234.0]);
    assert_eq!(*typed.numbers("day").unwrap(), [-364.0, 45351.5, 45352.0]);
    assert_refused(typed.numbers("ratio"), &["#DIV/0!", "row 3"]);
}

#[test]
fn rows_are_written_back_with_dates_as_dates() {
    let text =
        String::from_utf8(write_rows(&fixture("workbooks/clinic.xls"), &ReadOptions::default(), &[], &[]).unwrap())
            .unwrap();
    assert_eq!(text.lines().nth(3), Some("P074,0,-0.75,13400.5,\"São Paulo, SP\",2024-01-12,FALSE,0.35"));
}

#[test]
fn a_cell_in_the_far_corner_takes_no_memory() {
    let corner = r#"<row r="1048576"><c r="XFD1048576" t="inlineStr"><is><t>the end</t></is></c></row></sheetData>"#;
    assert_eq!(read(edited("workbooks/clinic.xlsx", "</sheetData>", corner)).unwrap().row_count(), 24);

    let repeats =
        r#"<table:table-row table:number-rows-repeated="1000000"><table:table-cell table:number-columns-repeated="90""#;
    let with_rows = |cell: &str| {
        edited("workbooks/clinic.ods", "</table:table>", &format!("{repeats}{cell}/></table:table-row></table:table>"))
    };
    assert_eq!(read(with_rows("")).unwrap().row_count(), 24);
    assert_eq!(
        read(with_rows(r#" office:value-type="float" office:value="1""#)).err(),
        Some(TableError::WorkbookTooLarge)
    );
}

#[test]
fn the_unpacked_size_counts_and_is_not_taken_on_trust() {
    let stating = |size: u32| {
        let mut bytes = fixture("workbooks/clinic.xlsx");
        // The size is 22 bytes into a part's own header, and 24 into its entry in the directory.
        for (signature, offset) in [(b"PK\x03\x04", 22), (b"PK\x01\x02", 24)] {
            let at = bytes.windows(4).position(|window| window == signature).unwrap() + offset;
            bytes[at..at + 4].copy_from_slice(&size.to_le_bytes());
        }
        read(bytes)
    };
    assert_refused(stating(300 << 20), &["Unpacked", "256 MB"]);
    assert_refused(stating(10), &["cannot be read"]);
}

#[test]
fn other_archives_and_cut_files_are_refused() {
    assert_eq!(read(zip(&[("data.csv".into(), b"a,y\n1,2\n".to_vec())])).err(), Some(TableError::NotATable));
    for name in ["clinic.xlsx", "clinic.xls", "clinic.xlsb", "clinic.ods"] {
        assert_refused(read(&fixture(&format!("workbooks/{name}"))[..2000]), &["cannot be read"]);
    }
}
