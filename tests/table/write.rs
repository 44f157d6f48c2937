//! Exported CSV loses nothing and runs nothing.

use crate::support::read;
use postcal::table::{write_csv, write_rows};

fn written(text: &str, used_rows: &[u32], added: &[(&str, &[f64])]) -> String {
    let bytes = write_rows(&read(text).unwrap(), used_rows, added);
    String::from_utf8(bytes).unwrap().strip_prefix('\u{feff}').expect("a byte-order mark").to_owned()
}

#[test]
fn rows_come_back_whole_with_the_added_columns() {
    let text = "Title\n\nid;key;day;cost;note;Score\n\
        007;12345678901234567890;31.01.2024;1.234,5;\"said \"\"no\"\", twice\";NA\n\n\
        008;12345678901234567891;01.02.2024;-0,25;\"two\nlines\";2\n\
        009;12345678901234567892;02.02.2024;3;1,2 or 3;3\n";
    let expected = "id,key,day,cost,note,Score_original,score,weight\n\
        007,12345678901234567890,31.01.2024,1234.5,\"said \"\"no\"\", twice\",NA,0.30000000000000004,\n\
        008,12345678901234567891,01.02.2024,-0.25,\"two\nlines\",2,,\n\
        009,12345678901234567892,02.02.2024,3,\"1,2 or 3\",3,1e-300,-2\n";
    assert_eq!(
        written(text, &[0, 2], &[("score", &[0.1 + 0.2, 1e-300]), ("weight", &[f64::INFINITY, -2.0])]),
        expected
    );
}

#[test]
fn formulas_become_text_and_numbers_stay_numbers() {
    assert_eq!(written("=x,n\n@SUM(A1),-1.5\n-2+3,-1e-3\n", &[], &[]), "'=x,n\n'@SUM(A1),-1.5\n'-2+3,-0.001\n");
    let row = ["=1+1", " +A1", "x\t=y", "-3", "a;=b", ""].map(str::to_owned).to_vec();
    assert_eq!(write_csv([row]), "\u{feff}'=1+1,' +A1,x\t'=y,-3,\"a;=b\",\n".as_bytes());
}

#[test]
fn codes_keep_their_spelling() {
    let text = format!("icd,key\n{}", "250.10,007\n250.1,12E3\n250.00,7\n250,9007199254740993\n".repeat(9));
    assert_eq!(written(&text, &[], &[]), text);
}
