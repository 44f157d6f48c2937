//! Exported CSV loses nothing and runs nothing.

use postcal::table::{ReadOptions, write_csv, write_rows};

fn written(text: &str, used_rows: &[u32], added: &[(&str, &[f64])]) -> String {
    String::from_utf8(write_rows(text.as_bytes(), &ReadOptions::default(), used_rows, added).unwrap()).unwrap()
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
    assert_eq!(written("=x,n\n@SUM(A1),-1.5\n-2+3,-1e-3\n", &[], &[]), "'=x,n\n'@SUM(A1),-1.5\n'-2+3,-1e-3\n");
    let row = ["=1+1", " +A1", "\tx", "-3", "a;=b", ""].map(str::to_owned).to_vec();
    assert_eq!(write_csv([row]), b"'=1+1,' +A1,\"'\tx\",-3,\"a;=b\",\n");
}
