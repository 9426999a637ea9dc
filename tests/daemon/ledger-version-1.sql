BEGIN TRANSACTION;
CREATE TABLE facts (key TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "facts" VALUES('identity','10b7a98866c0412cbb26055dbce78fef');
INSERT INTO "facts" VALUES('pulse','{"pid":4242,"started":1798700000.0,"at":1798700060.0,"stopped":true,"problem":"","folders":[{"id":1,"problem":"","last_scan":1798700059.0,"events":true,"ignored":0}],"workers":[]}');
CREATE TABLE files (
    folder INTEGER NOT NULL, name BLOB NOT NULL, state TEXT NOT NULL, reason TEXT, stamp TEXT, size INTEGER,
    arrived REAL, due REAL, attempts INTEGER, crashes INTEGER, interrupted INTEGER, requested INTEGER,
    gone INTEGER, digest TEXT, signature TEXT, finished REAL, output BLOB, page BLOB,
    segments INTEGER, judged INTEGER, flagged INTEGER, expected_bad REAL, folded BLOB,
    PRIMARY KEY (folder, name)
);
INSERT INTO "files" VALUES(1,X'6A6F622E786C66','done','','2100:1798700000000000000:1798700000000000000',2100,1798700000.0,1798700002.0,0,0,0,0,0,'abababababababababababababababababababababababababababababababab','qetriage 0.1.0; model tiny',1798700003.0,X'2F7372762F6A6F62732F6F75742F6A6F622E786C66',X'2F7372762F6A6F62732F6F75742F6A6F622E786C662E71652E68746D6C',5,5,1,1.2,X'6A6F622E786C66');
INSERT INTO "files" VALUES(1,X'6261642E786C66','failed','the XML is cut off at line 1; copy or export the file again','6:1798700000000000000:1798700000000000000',6,1798700000.0,1798700009.0,2,0,0,0,0,'','',1798700008.0,X'',X'',0,0,0,NULL,X'6261642E786C66');
CREATE TABLE folders (id INTEGER PRIMARY KEY, root BLOB NOT NULL, out BLOB NOT NULL, UNIQUE (root, out));
INSERT INTO "folders" VALUES(1,X'2F7372762F6A6F62732F696E',X'2F7372762F6A6F62732F6F7574');
CREATE TABLE incidents (id INTEGER PRIMARY KEY, at REAL NOT NULL, message TEXT NOT NULL);
CREATE INDEX by_folded_name ON files (folder, folded);
CREATE INDEX by_size ON files (state, folder, size);
CREATE INDEX by_finish ON files (state, folder, finished);
CREATE INDEX by_due ON files (state, folder, due, size);
COMMIT;
PRAGMA user_version = 1;
