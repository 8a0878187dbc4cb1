BEGIN TRANSACTION;
CREATE TABLE answers (
    run_id      integer NOT NULL REFERENCES runs ON DELETE CASCADE,
    task        integer NOT NULL,
    seq         integer NOT NULL,
    verdict     text NOT NULL,
    round       integer NOT NULL,
    subtotal    text NOT NULL,
    host        text NOT NULL,
    kernel      text NOT NULL,
    build       text NOT NULL,
    cpu_ns      integer NOT NULL,
    recorded_at integer NOT NULL,
    PRIMARY KEY (run_id, task, seq)
) STRICT, WITHOUT ROWID;
INSERT INTO "answers" VALUES(1,0,0,'accepted',0,'32','laptop','avx2','devel',38331,1798282593038);
INSERT INTO "answers" VALUES(1,1,0,'accepted',0,'192','laptop','avx2','devel',18055,1798282593059);
INSERT INTO "answers" VALUES(1,2,0,'accepted',0,'60','laptop','avx2','devel',11462,1798282593038);
INSERT INTO "answers" VALUES(1,3,0,'accepted',0,'372','laptop','avx2','devel',46655,1798282593059);
INSERT INTO "answers" VALUES(1,3,1,'agrees',-1741703755,'372','desktop','go','devel',67058,1798282593136);
INSERT INTO "answers" VALUES(1,4,0,'accepted',0,'0','laptop','avx2','devel',12000,1798282593059);
INSERT INTO "answers" VALUES(1,5,0,'accepted',0,'64','laptop','avx2','devel',19983,1798282593059);
INSERT INTO "answers" VALUES(1,5,1,'agrees',-1741703755,'64','desktop','go','devel',78433,1798282593116);
INSERT INTO "answers" VALUES(1,6,0,'accepted',0,'0','laptop','avx2','devel',7814,1798282593059);
INSERT INTO "answers" VALUES(1,6,1,'agrees',-1741703755,'0','desktop','go','devel',53985,1798282593136);
INSERT INTO "answers" VALUES(1,7,0,'accepted',0,'4','laptop','avx2','devel',9125,1798282593059);
INSERT INTO "answers" VALUES(2,0,0,'accepted',-1,'472','laptop','avx2','devel',67184,1798282593214);
INSERT INTO "answers" VALUES(2,1,0,'accepted',-1,'72','laptop','avx2','devel',73513,1798282593214);
INSERT INTO "answers" VALUES(2,2,0,'accepted',-1,'624','laptop','avx2','devel',78158,1798282593214);
INSERT INTO "answers" VALUES(2,3,0,'accepted',-1,'88','laptop','avx2','devel',66618,1798282593214);
INSERT INTO "answers" VALUES(3,0,0,'accepted',-1,'4','laptop','go','devel',8944,1798282593305);
INSERT INTO "answers" VALUES(3,1,0,'accepted',-1,'3794','laptop','avx2','devel',289027,1798282593305);
INSERT INTO "answers" VALUES(3,2,0,'accepted',-1,'16','laptop','go','devel',13134,1798282593305);
INSERT INTO "answers" VALUES(3,3,0,'accepted',-1,'16','laptop','go','devel',14114,1798282593305);
INSERT INTO "answers" VALUES(4,0,0,'disputed',0,'70','laptop','avx2','devel',138105,1798282593360);
INSERT INTO "answers" VALUES(4,0,1,'disputed',-1,'870','other','avx2','devel',76986,1798282593447);
INSERT INTO "answers" VALUES(4,1,0,'accepted',0,'64','laptop','avx2','devel',168828,1798282593340);
INSERT INTO "answers" VALUES(4,2,0,'accepted',0,'39','laptop','avx2','devel',86824,1798282593360);
INSERT INTO "answers" VALUES(4,3,0,'accepted',0,'63','laptop','avx2','devel',89886,1798282593360);
INSERT INTO "answers" VALUES(4,4,0,'accepted',0,'97','laptop','avx2','devel',82909,1798282593360);
INSERT INTO "answers" VALUES(4,5,0,'accepted',0,'44','laptop','avx2','devel',72601,1798282593360);
INSERT INTO "answers" VALUES(4,6,0,'accepted',0,'81','laptop','avx2','devel',82754,1798282593360);
INSERT INTO "answers" VALUES(4,7,0,'accepted',0,'42','laptop','avx2','devel',74427,1798282593360);
INSERT INTO "answers" VALUES(5,0,0,'outvoted',-1,'812','faulty','avx2','devel',73865,1798282593520);
INSERT INTO "answers" VALUES(5,0,1,'accepted',-632353172,'12','laptop','go','devel',208307,1798282593559);
INSERT INTO "answers" VALUES(5,0,2,'agrees',2,'12','laptop','go','devel',222257,1798282593609);
INSERT INTO "answers" VALUES(5,1,0,'accepted',-1,'13','faulty','avx2','devel',102859,1798282593520);
INSERT INTO "answers" VALUES(5,1,1,'agrees',-632353172,'13','laptop','go','devel',259631,1798282593579);
INSERT INTO "answers" VALUES(5,2,0,'accepted',-1,'14','faulty','avx2','devel',35704,1798282593520);
INSERT INTO "answers" VALUES(5,2,1,'agrees',-632353172,'14','laptop','go','devel',216467,1798282593579);
INSERT INTO "answers" VALUES(5,3,0,'accepted',-1,'16','faulty','avx2','devel',43996,1798282593520);
INSERT INTO "answers" VALUES(5,3,1,'agrees',-632353172,'16','laptop','go','devel',250956,1798282593579);
INSERT INTO "answers" VALUES(5,4,0,'accepted',-1,'13','faulty','avx2','devel',35874,1798282593520);
INSERT INTO "answers" VALUES(5,4,1,'agrees',-632353172,'13','laptop','go','devel',261300,1798282593579);
INSERT INTO "answers" VALUES(5,5,0,'accepted',-1,'8','faulty','avx2','devel',26066,1798282593520);
INSERT INTO "answers" VALUES(5,5,1,'agrees',-632353172,'8','laptop','go','devel',242536,1798282593579);
INSERT INTO "answers" VALUES(5,6,0,'accepted',-1,'10','faulty','avx2','devel',46545,1798282593520);
INSERT INTO "answers" VALUES(5,6,1,'agrees',-632353172,'10','laptop','go','devel',231603,1798282593579);
INSERT INTO "answers" VALUES(5,7,0,'accepted',-1,'10','faulty','avx2','devel',23404,1798282593520);
INSERT INTO "answers" VALUES(5,7,1,'agrees',-632353172,'10','laptop','go','devel',136059,1798282593579);
INSERT INTO "answers" VALUES(6,0,0,'accepted',-1,'817','third','avx2','devel',112553,1798282593696);
INSERT INTO "answers" VALUES(6,1,0,'accepted',-1,'14','third','avx2','devel',175778,1798282593696);
INSERT INTO "answers" VALUES(6,2,0,'accepted',-1,'16','third','avx2','devel',55008,1798282593696);
INSERT INTO "answers" VALUES(6,3,0,'accepted',-1,'16','third','avx2','devel',75217,1798282593696);
INSERT INTO "answers" VALUES(6,4,0,'accepted',-1,'15','third','avx2','devel',55281,1798282593696);
INSERT INTO "answers" VALUES(6,5,0,'accepted',-1,'17','third','avx2','devel',73071,1798282593696);
INSERT INTO "answers" VALUES(6,6,0,'accepted',-1,'16','third','avx2','devel',43849,1798282593696);
INSERT INTO "answers" VALUES(6,7,0,'accepted',-1,'17','third','avx2','devel',58686,1798282593696);
INSERT INTO "answers" VALUES(7,0,0,'withdrawn',0,'136','stolen','avx2','devel',13009,1798282593739);
INSERT INTO "answers" VALUES(7,1,0,'withdrawn',0,'48','stolen','avx2','devel',38154,1798282593718);
INSERT INTO "answers" VALUES(7,2,0,'withdrawn',0,'16','stolen','avx2','devel',10332,1798282593718);
INSERT INTO "answers" VALUES(7,3,0,'withdrawn',0,'0','stolen','avx2','devel',10703,1798282593718);
INSERT INTO "answers" VALUES(7,4,0,'withdrawn',0,'8','stolen','avx2','devel',7046,1798282593718);
INSERT INTO "answers" VALUES(7,5,0,'withdrawn',0,'64','stolen','avx2','devel',12306,1798282593718);
INSERT INTO "answers" VALUES(7,6,0,'withdrawn',0,'40','stolen','avx2','devel',13607,1798282593718);
INSERT INTO "answers" VALUES(7,7,0,'withdrawn',0,'40','stolen','avx2','devel',6589,1798282593718);
INSERT INTO "answers" VALUES(8,0,0,'accepted',0,'24369','laptop','go','devel',15314600,1798282593792);
INSERT INTO "answers" VALUES(8,1,0,'accepted',0,'23529','laptop','go','devel',15137132,1798282593812);
INSERT INTO "answers" VALUES(8,2,0,'accepted',0,'33755','laptop','go','devel',12573202,1798282593832);
INSERT INTO "answers" VALUES(8,3,0,'accepted',0,'44868','laptop','go','devel',17608856,1798282593853);
INSERT INTO "answers" VALUES(8,4,0,'accepted',0,'56800','laptop','go','devel',24541212,1798282593873);
INSERT INTO "answers" VALUES(8,5,0,'accepted',0,'39188','laptop','go','devel',12853448,1798282593897);
INSERT INTO "answers" VALUES(8,6,0,'accepted',0,'49854','laptop','go','devel',19420505,1798282593913);
INSERT INTO "answers" VALUES(8,7,0,'accepted',0,'45256','laptop','go','devel',16449784,1798282593935);
INSERT INTO "answers" VALUES(8,8,0,'accepted',0,'40033','laptop','go','devel',14666640,1798282593935);
INSERT INTO "answers" VALUES(8,9,0,'accepted',0,'39864','laptop','go','devel',14564561,1798282593955);
INSERT INTO "answers" VALUES(8,10,0,'accepted',0,'42904','laptop','go','devel',24379649,1798282593976);
INSERT INTO "answers" VALUES(8,11,0,'accepted',0,'35604','laptop','go','devel',13132573,1798282593997);
INSERT INTO "answers" VALUES(8,12,0,'accepted',0,'35878','laptop','go','devel',15753970,1798282594017);
INSERT INTO "answers" VALUES(8,13,0,'accepted',0,'49937','laptop','go','devel',19683273,1798282594038);
INSERT INTO "answers" VALUES(8,14,0,'accepted',0,'31521','laptop','go','devel',14082737,1798282594038);
INSERT INTO "answers" VALUES(8,15,0,'accepted',0,'31752','laptop','go','devel',19840270,1798282594058);
INSERT INTO "answers" VALUES(8,16,0,'accepted',0,'41332','laptop','go','devel',18227283,1798282594078);
INSERT INTO "answers" VALUES(8,17,0,'accepted',0,'33514','laptop','go','devel',11557431,1798282594098);
INSERT INTO "answers" VALUES(8,18,0,'accepted',0,'47274','laptop','go','devel',16126458,1798282594119);
INSERT INTO "answers" VALUES(8,19,0,'accepted',0,'31543','laptop','go','devel',18661482,1798282594139);
INSERT INTO "answers" VALUES(8,20,0,'accepted',0,'30814','laptop','go','devel',18893300,1798282594159);
INSERT INTO "answers" VALUES(8,21,0,'accepted',0,'35786','laptop','go','devel',14813842,1798282594159);
INSERT INTO "answers" VALUES(8,22,0,'accepted',0,'25791','laptop','go','devel',11139916,1798282594180);
INSERT INTO "answers" VALUES(8,23,0,'accepted',0,'27966','laptop','go','devel',13042930,1798282594200);
INSERT INTO "answers" VALUES(8,24,0,'accepted',0,'38040','laptop','go','devel',12916176,1798282594200);
INSERT INTO "answers" VALUES(8,25,0,'accepted',0,'46587','laptop','go','devel',19969493,1798282594221);
INSERT INTO "answers" VALUES(8,26,0,'accepted',0,'28105','laptop','go','devel',14503550,1798282594242);
INSERT INTO "answers" VALUES(8,27,0,'accepted',0,'42267','laptop','go','devel',16441599,1798282594263);
INSERT INTO "answers" VALUES(8,28,0,'accepted',0,'23879','laptop','go','devel',11705602,1798282594263);
INSERT INTO "answers" VALUES(8,29,0,'accepted',0,'53393','laptop','go','devel',24369707,1798282594287);
INSERT INTO "answers" VALUES(8,30,0,'accepted',0,'66512','laptop','go','devel',24401738,1798282594312);
INSERT INTO "answers" VALUES(8,31,0,'accepted',0,'36673','laptop','go','devel',14195170,1798282594333);
INSERT INTO "answers" VALUES(8,32,0,'accepted',0,'65650','laptop','go','devel',24737663,1798282594353);
INSERT INTO "answers" VALUES(8,33,0,'accepted',0,'34506','laptop','go','devel',11363732,1798282594374);
INSERT INTO "answers" VALUES(8,34,0,'accepted',0,'27340','laptop','go','devel',11660788,1798282594395);
INSERT INTO "answers" VALUES(9,0,0,'accepted',-1,'42','laptop','go','devel',17363,1798282594533);
INSERT INTO "answers" VALUES(9,1,0,'accepted',-1,'50','laptop','go','devel',17519,1798282594533);
INSERT INTO "answers" VALUES(9,2,0,'accepted',-1,'50','laptop','go','devel',53412,1798282594533);
INSERT INTO "answers" VALUES(9,3,0,'accepted',-1,'51','laptop','go','devel',11732,1798282594533);
CREATE TABLE buckets (
    run_id integer NOT NULL REFERENCES runs ON DELETE CASCADE,
    bucket integer NOT NULL,
    tasks  integer NOT NULL,
    PRIMARY KEY (run_id, bucket)
) STRICT, WITHOUT ROWID;
INSERT INTO "buckets" VALUES(1,0,1);
INSERT INTO "buckets" VALUES(1,1,1);
INSERT INTO "buckets" VALUES(1,2,1);
INSERT INTO "buckets" VALUES(1,3,1);
INSERT INTO "buckets" VALUES(1,4,1);
INSERT INTO "buckets" VALUES(1,5,1);
INSERT INTO "buckets" VALUES(1,6,1);
INSERT INTO "buckets" VALUES(1,7,1);
INSERT INTO "buckets" VALUES(2,0,1);
INSERT INTO "buckets" VALUES(2,1,1);
INSERT INTO "buckets" VALUES(2,2,1);
INSERT INTO "buckets" VALUES(2,3,1);
INSERT INTO "buckets" VALUES(3,0,1);
INSERT INTO "buckets" VALUES(3,1,1);
INSERT INTO "buckets" VALUES(3,2,1);
INSERT INTO "buckets" VALUES(3,3,1);
INSERT INTO "buckets" VALUES(4,0,0);
INSERT INTO "buckets" VALUES(4,1,1);
INSERT INTO "buckets" VALUES(4,2,1);
INSERT INTO "buckets" VALUES(4,3,1);
INSERT INTO "buckets" VALUES(4,4,1);
INSERT INTO "buckets" VALUES(4,5,1);
INSERT INTO "buckets" VALUES(4,6,1);
INSERT INTO "buckets" VALUES(4,7,1);
INSERT INTO "buckets" VALUES(5,0,1);
INSERT INTO "buckets" VALUES(5,1,1);
INSERT INTO "buckets" VALUES(5,2,1);
INSERT INTO "buckets" VALUES(5,3,1);
INSERT INTO "buckets" VALUES(5,4,1);
INSERT INTO "buckets" VALUES(5,5,1);
INSERT INTO "buckets" VALUES(5,6,1);
INSERT INTO "buckets" VALUES(5,7,1);
INSERT INTO "buckets" VALUES(6,0,1);
INSERT INTO "buckets" VALUES(6,1,1);
INSERT INTO "buckets" VALUES(6,2,1);
INSERT INTO "buckets" VALUES(6,3,1);
INSERT INTO "buckets" VALUES(6,4,1);
INSERT INTO "buckets" VALUES(6,5,1);
INSERT INTO "buckets" VALUES(6,6,1);
INSERT INTO "buckets" VALUES(6,7,1);
INSERT INTO "buckets" VALUES(7,0,0);
INSERT INTO "buckets" VALUES(7,1,0);
INSERT INTO "buckets" VALUES(7,2,0);
INSERT INTO "buckets" VALUES(7,3,0);
INSERT INTO "buckets" VALUES(7,4,0);
INSERT INTO "buckets" VALUES(7,5,0);
INSERT INTO "buckets" VALUES(7,6,0);
INSERT INTO "buckets" VALUES(7,7,0);
INSERT INTO "buckets" VALUES(8,0,1);
INSERT INTO "buckets" VALUES(8,1,1);
INSERT INTO "buckets" VALUES(8,2,1);
INSERT INTO "buckets" VALUES(8,3,1);
INSERT INTO "buckets" VALUES(8,4,1);
INSERT INTO "buckets" VALUES(8,5,1);
INSERT INTO "buckets" VALUES(8,6,1);
INSERT INTO "buckets" VALUES(8,7,1);
INSERT INTO "buckets" VALUES(8,8,1);
INSERT INTO "buckets" VALUES(8,9,1);
INSERT INTO "buckets" VALUES(8,10,1);
INSERT INTO "buckets" VALUES(8,11,1);
INSERT INTO "buckets" VALUES(8,12,1);
INSERT INTO "buckets" VALUES(8,13,1);
INSERT INTO "buckets" VALUES(8,14,1);
INSERT INTO "buckets" VALUES(8,15,1);
INSERT INTO "buckets" VALUES(8,16,1);
INSERT INTO "buckets" VALUES(8,17,1);
INSERT INTO "buckets" VALUES(8,18,1);
INSERT INTO "buckets" VALUES(8,19,1);
INSERT INTO "buckets" VALUES(8,20,1);
INSERT INTO "buckets" VALUES(8,21,1);
INSERT INTO "buckets" VALUES(8,22,1);
INSERT INTO "buckets" VALUES(8,23,1);
INSERT INTO "buckets" VALUES(8,24,1);
INSERT INTO "buckets" VALUES(8,25,1);
INSERT INTO "buckets" VALUES(8,26,1);
INSERT INTO "buckets" VALUES(8,27,1);
INSERT INTO "buckets" VALUES(8,28,1);
INSERT INTO "buckets" VALUES(8,29,1);
INSERT INTO "buckets" VALUES(8,30,1);
INSERT INTO "buckets" VALUES(8,31,1);
INSERT INTO "buckets" VALUES(8,32,1);
INSERT INTO "buckets" VALUES(8,33,1);
INSERT INTO "buckets" VALUES(8,34,1);
INSERT INTO "buckets" VALUES(9,0,1);
INSERT INTO "buckets" VALUES(9,1,1);
INSERT INTO "buckets" VALUES(9,2,1);
INSERT INTO "buckets" VALUES(9,3,1);
CREATE TABLE distrusted (
    host text PRIMARY KEY
) STRICT, WITHOUT ROWID;
INSERT INTO "distrusted" VALUES('stolen');
CREATE TABLE goose_db_version (
		id INTEGER PRIMARY KEY AUTOINCREMENT,
		version_id INTEGER NOT NULL,
		is_applied INTEGER NOT NULL,
		tstamp TIMESTAMP DEFAULT (datetime('now'))
	);
INSERT INTO "goose_db_version" VALUES(1,0,1,'2026-12-26 10:56:33');
INSERT INTO "goose_db_version" VALUES(2,1,1,'2026-12-26 10:56:33');
CREATE TABLE inbox (
    id          integer PRIMARY KEY AUTOINCREMENT,
    run_id      integer NOT NULL REFERENCES runs ON DELETE CASCADE,
    task        integer NOT NULL,
    round       integer NOT NULL,
    subtotal    text NOT NULL,
    host        text NOT NULL,
    kernel      text NOT NULL,
    build       text NOT NULL,
    cpu_ns      integer NOT NULL,
    recorded_at integer NOT NULL
) STRICT;
INSERT INTO "inbox" VALUES(72,8,35,0,'41441','laptop','go','devel',18133934,1798282594415);
INSERT INTO "inbox" VALUES(73,8,36,0,'26170','laptop','go','devel',15619041,1798282594415);
INSERT INTO "inbox" VALUES(74,8,37,0,'25865','laptop','go','devel',12746128,1798282594436);
INSERT INTO "inbox" VALUES(75,8,38,0,'41931','laptop','go','devel',15112127,1798282594457);
INSERT INTO "inbox" VALUES(76,8,39,0,'29360','laptop','go','devel',12819395,1798282594457);
CREATE TABLE jobs (
    run_id     integer NOT NULL REFERENCES runs ON DELETE CASCADE,
    task       integer NOT NULL,
    round      integer NOT NULL,
    reason     text NOT NULL,
    avoid      text NOT NULL,
    state      text NOT NULL DEFAULT 'waiting',
    process    text NOT NULL DEFAULT '',
    attempt    integer NOT NULL DEFAULT 0,
    lost       integer NOT NULL DEFAULT false,
    not_before integer NOT NULL DEFAULT 0,
    failures   integer NOT NULL DEFAULT 0,
    failure    text NOT NULL DEFAULT '',
    failed_on  text NOT NULL DEFAULT '',
    PRIMARY KEY (run_id, task)
) STRICT, WITHOUT ROWID;
INSERT INTO "jobs" VALUES(4,0,2,'dispute','["laptop","other"]','waiting','',0,0,0,0,'','');
INSERT INTO "jobs" VALUES(8,35,0,'first','null','running','BRFZP72NC6IELXZ7VCJYBFWOPO',1,0,0,0,'','');
INSERT INTO "jobs" VALUES(8,36,0,'first','null','running','BRFZP72NC6IELXZ7VCJYBFWOPO',1,0,0,0,'','');
INSERT INTO "jobs" VALUES(8,37,0,'first','null','running','BRFZP72NC6IELXZ7VCJYBFWOPO',1,0,0,0,'','');
INSERT INTO "jobs" VALUES(8,38,0,'first','null','running','BRFZP72NC6IELXZ7VCJYBFWOPO',1,0,0,0,'','');
INSERT INTO "jobs" VALUES(8,39,0,'first','null','running','BRFZP72NC6IELXZ7VCJYBFWOPO',1,0,0,0,'','');
INSERT INTO "jobs" VALUES(8,40,0,'first','null','running','BRFZP72NC6IELXZ7VCJYBFWOPO',1,0,0,0,'','');
INSERT INTO "jobs" VALUES(8,41,0,'first','null','running','BRFZP72NC6IELXZ7VCJYBFWOPO',1,0,0,0,'','');
INSERT INTO "jobs" VALUES(8,42,0,'first','null','running','BRFZP72NC6IELXZ7VCJYBFWOPO',1,0,0,0,'','');
INSERT INTO "jobs" VALUES(8,43,0,'first','null','running','BRFZP72NC6IELXZ7VCJYBFWOPO',1,0,0,0,'','');
INSERT INTO "jobs" VALUES(8,44,0,'first','null','running','BRFZP72NC6IELXZ7VCJYBFWOPO',1,0,0,0,'','');
INSERT INTO "jobs" VALUES(8,45,0,'first','null','running','BRFZP72NC6IELXZ7VCJYBFWOPO',1,0,0,0,'','');
INSERT INTO "jobs" VALUES(8,46,0,'first','null','running','BRFZP72NC6IELXZ7VCJYBFWOPO',1,0,0,0,'','');
INSERT INTO "jobs" VALUES(8,47,0,'first','null','running','BRFZP72NC6IELXZ7VCJYBFWOPO',1,0,0,0,'','');
INSERT INTO "jobs" VALUES(8,48,0,'first','null','running','BRFZP72NC6IELXZ7VCJYBFWOPO',1,0,0,0,'','');
INSERT INTO "jobs" VALUES(8,49,0,'first','null','running','BRFZP72NC6IELXZ7VCJYBFWOPO',1,0,0,0,'','');
INSERT INTO "jobs" VALUES(8,50,0,'first','null','running','BRFZP72NC6IELXZ7VCJYBFWOPO',1,0,0,0,'','');
INSERT INTO "jobs" VALUES(8,51,0,'first','null','running','BRFZP72NC6IELXZ7VCJYBFWOPO',1,0,0,0,'','');
INSERT INTO "jobs" VALUES(8,52,0,'first','null','running','BRFZP72NC6IELXZ7VCJYBFWOPO',1,0,0,0,'','');
INSERT INTO "jobs" VALUES(8,53,0,'first','null','running','BRFZP72NC6IELXZ7VCJYBFWOPO',1,0,0,0,'','');
INSERT INTO "jobs" VALUES(8,54,0,'first','null','running','BRFZP72NC6IELXZ7VCJYBFWOPO',1,0,0,0,'','');
INSERT INTO "jobs" VALUES(8,55,0,'first','null','running','BRFZP72NC6IELXZ7VCJYBFWOPO',1,0,0,0,'','');
INSERT INTO "jobs" VALUES(8,56,0,'first','null','running','BRFZP72NC6IELXZ7VCJYBFWOPO',1,0,0,0,'','');
INSERT INTO "jobs" VALUES(8,57,0,'first','null','running','BRFZP72NC6IELXZ7VCJYBFWOPO',1,0,0,0,'','');
INSERT INTO "jobs" VALUES(8,58,0,'first','null','running','BRFZP72NC6IELXZ7VCJYBFWOPO',1,0,0,0,'','');
INSERT INTO "jobs" VALUES(8,59,0,'first','null','running','BRFZP72NC6IELXZ7VCJYBFWOPO',1,0,0,0,'','');
CREATE TABLE processes (
    id           text PRIMARY KEY,
    role         text NOT NULL,
    run_id       integer NOT NULL,
    host         text NOT NULL,
    machine      text NOT NULL,
    pid          integer NOT NULL,
    build        text NOT NULL,
    plan_version integer NOT NULL,
    kernel       text NOT NULL,
    threads      integer NOT NULL,
    tasks_done   integer NOT NULL,
    rate         real NOT NULL,
    trouble      text NOT NULL,
    started_at   integer NOT NULL,
    seen_at      integer NOT NULL,
    expires_at   integer NOT NULL
) STRICT, WITHOUT ROWID;
INSERT INTO "processes" VALUES('BRFZP72NC6IELXZ7VCJYBFWOPO','local',8,'laptop','vm',23745,'devel',1,'avx2',1,0,0.0,'',1700082593774,1700082593774,1700082601774);
CREATE TABLE runs (
    id          integer PRIMARY KEY AUTOINCREMENT,
    uid         text NOT NULL UNIQUE,
    question    text NOT NULL,
    spec        text NOT NULL,
    fingerprint text NOT NULL,
    plan_tasks  integer NOT NULL,
    shard_index integer NOT NULL,
    shard_count integer NOT NULL,
    name        text NOT NULL,
    priority    integer NOT NULL,
    redundancy  real NOT NULL,
    mode        text NOT NULL,
    state       text NOT NULL,
    failure     text NOT NULL DEFAULT '',
    total       text,
    next_task   integer NOT NULL DEFAULT 0,
    rechecking  integer NOT NULL DEFAULT false,
    progress    text NOT NULL DEFAULT '{}',
    created_at  integer NOT NULL,
    finished_at integer
) STRICT;
INSERT INTO "runs" VALUES(1,'CTYNGY753NVW4RTXVDW5N6CCFI','12ac08f31ce721f1640c256df8d00810ee1cbce09f34bc6df6b75fce0d4c5e5c','{"n":10,"kind":"all","method":"parity","tasks_wanted":8,"double_check":false,"plan_version":1}','521695afe8ad727dc2b17a6ec42c3af9',8,0,0,'',0,0.0,'local','done','','724',8,0,'{"tasks_done":8,"cpu_seconds":0.000362901,"task_seconds":0.000020428124999999997,"seconds_left":0,"projection":{"count":724,"low":724,"high":724},"resumed_at":"2026-12-26T10:56:33.034Z","tally":{"stretch":8,"behind":false,"parts":[{"tasks":8,"hits":6,"sum":724,"squares":183984,"cpu_seconds":0.00016342499999999997}],"pace":{"origin":"2026-12-26T10:56:33.037961669Z","width":20000000,"slots":[0.000049793,0.00011363200000000001],"last":"2026-12-26T10:56:33.059Z","longest":46655,"tasks":7.891475332875444,"seconds":0.0001607026809803394,"squares":4.698320749356305e-9},"history":{"samples":2,"last":"2026-12-26T10:56:33.138Z","gap":1000000000}}}',1798282593020,1798282593060);
INSERT INTO "runs" VALUES(2,'NYBFOPFBTDR66YCUVN5XIF7KKR','24390b53b6307ba3b0984c857b60c480f2dca8096a6ab73cb347e1515138dcb7','{"n":11,"kind":"all","method":"parity","tasks_wanted":8,"double_check":false,"plan_version":1}','34be32a7b98081772e5a3aecfa0c051d',8,0,0,'',0,0.0,'local','paused','',NULL,0,0,'{"tasks_done":4,"cpu_seconds":0.000285473,"task_seconds":0.00007136825,"seconds_left":0,"tally":{"stretch":4,"behind":false,"parts":[{"tasks":4,"hits":4,"sum":1256,"squares":625088,"cpu_seconds":0.000285473}],"pace":{"origin":"0001-01-01T00:00:00Z","width":0,"slots":null,"last":"0001-01-01T00:00:00Z","longest":0,"tasks":0,"seconds":0,"squares":0},"history":{"samples":1,"last":"2026-12-26T10:56:33.214Z","gap":1000000000}}}',1798282593212,NULL);
INSERT INTO "runs" VALUES(3,'U62PGRM54XTOVRKCPNCON2D4SA','a83d0a73ca19be59a6adff3400a989493910ba3305f864a92fa4a52314184b5e','{"n":12,"kind":"distinct","method":"parity","tasks_wanted":20,"double_check":false,"plan_version":1}','58500727f7998067910af42702c64c16',18,0,0,'',0,0.0,'local','cancelled','',NULL,0,0,'{"tasks_done":4,"cpu_seconds":0.000325219,"task_seconds":0.00008130475,"seconds_left":0,"tally":{"stretch":4,"behind":false,"parts":[{"tasks":1,"hits":1,"sum":3794,"squares":14394436,"cpu_seconds":0.000289027},{"tasks":2,"hits":2,"sum":32,"squares":512,"cpu_seconds":0.000027248},{"tasks":1,"hits":1,"sum":4,"squares":16,"cpu_seconds":0.000008944}],"pace":{"origin":"0001-01-01T00:00:00Z","width":0,"slots":null,"last":"0001-01-01T00:00:00Z","longest":0,"tasks":0,"seconds":0,"squares":0},"history":{"samples":1,"last":"2026-12-26T10:56:33.305Z","gap":1000000000}}}',1798282593304,NULL);
INSERT INTO "runs" VALUES(4,'JUUSLQBCTCQADR2U2WQJTH73TP','3d41c84dc7966af52663feb19a3f8decaf3c932e88051ebe339d37309c96e875','{"n":12,"kind":"all","queens":[{"row":11,"col":0}],"method":"parity","tasks_wanted":8,"double_check":false,"plan_version":1}','5cb0355f7261dfb1ef7b4158315865dd',8,0,0,'',0,0.0,'local','running','',NULL,8,0,'{"tasks_done":7,"cpu_seconds":0.00087332,"task_seconds":0.00009403271428571429,"seconds_left":0,"resumed_at":"2026-12-26T10:56:33.334Z","tally":{"stretch":8,"behind":false,"parts":[{"tasks":7,"hits":7,"sum":430,"squares":29256,"cpu_seconds":0.000658229}],"pace":{"origin":"2026-12-26T10:56:33.339831172Z","width":20000000,"slots":[0.000168828,0.0006275059999999999],"last":"2026-12-26T10:56:33.36Z","longest":168828,"tasks":7.891475332875444,"seconds":0.0007837527030334745,"squares":8.611329804425023e-8},"history":{"samples":1,"last":"2026-12-26T10:56:33.361Z","gap":1000000000}}}',1798282593327,NULL);
INSERT INTO "runs" VALUES(5,'5ZXCQQYDRPZFNITPCX4QX6UKGO','5d1050074dab7ce782c2a696de8f592949751855061d615e10dbc8e9595e92a9','{"n":11,"kind":"all","queens":[{"row":10,"col":0}],"method":"parity","tasks_wanted":8,"double_check":false,"plan_version":1}','ea0b5fcf8b1e1f4e57b69b3009b5d161',8,0,0,'',0,0.0,'local','done','','96',8,0,'{"tasks_done":8,"cpu_seconds":0.0024174290000000005,"task_seconds":0.000065344375,"seconds_left":0,"projection":{"count":96,"low":96,"high":96},"resumed_at":"2026-12-26T10:56:33.587Z","tally":{"stretch":8,"behind":false,"parts":[{"tasks":8,"hits":8,"sum":96,"squares":1198,"cpu_seconds":0.000522755}],"pace":{"origin":"0001-01-01T00:00:00Z","width":0,"slots":null,"last":"0001-01-01T00:00:00Z","longest":0,"tasks":0,"seconds":0,"squares":0},"history":{"samples":3,"last":"2026-12-26T10:56:33.612Z","gap":1000000000}}}',1798282593519,1798282593612);
INSERT INTO "runs" VALUES(6,'LV2FR2ODVFFHO366WBX2I6B33X','8a595dd6ffd07c9f94051b5a45c22474880334c45a552f4b50f469c31471d452','{"n":10,"kind":"all","queens":[{"row":9,"col":0}],"method":"parity","tasks_wanted":8,"double_check":true,"plan_version":1}','86335d291e7bb583fff790b6fe12a805',8,0,0,'',0,0.0,'local','running','',NULL,0,1,'{"tasks_done":8,"cpu_seconds":0.000649443,"task_seconds":0.000081180375,"seconds_left":0,"projection":{"count":64,"low":64,"high":64},"tally":{"stretch":8,"behind":false,"parts":[{"tasks":4,"hits":4,"sum":64,"squares":1026,"cpu_seconds":0.00021282400000000002},{"tasks":4,"hits":4,"sum":864,"squares":668230,"cpu_seconds":0.000436619}],"pace":{"origin":"0001-01-01T00:00:00Z","width":0,"slots":null,"last":"0001-01-01T00:00:00Z","longest":0,"tasks":0,"seconds":0,"squares":0},"history":{"samples":1,"last":"2026-12-26T10:56:33.696Z","gap":1000000000}}}',1798282593695,NULL);
INSERT INTO "runs" VALUES(7,'JA5DUWCVBQJTEXN62ASCUDUZAX','b66d3e6801c09c017064692f2f1866d54b0705a95f2eb2de97f6fa03e190f03a','{"n":9,"kind":"all","method":"parity","tasks_wanted":8,"double_check":false,"plan_version":1}','6277bcfab9a41117e2a6cfe2f832fde6',8,0,0,'',0,0.0,'local','running','',NULL,0,0,'{"tasks_done":0,"cpu_seconds":0.00011174600000000001,"task_seconds":0,"seconds_left":0,"resumed_at":"2026-12-26T10:56:33.715Z","tally":{"stretch":8,"behind":false,"parts":[{"tasks":0,"hits":0,"sum":0,"squares":0,"cpu_seconds":-1.9481757786848908e-20}],"pace":{"origin":"2026-12-26T10:56:33.717961846Z","width":20000000,"slots":[0.00009873700000000001,0.000013009],"last":"2026-12-26T10:56:33.739Z","longest":38154,"tasks":7.891475332875444,"seconds":0.00010988271918958461,"squares":2.2277239342191275e-9},"history":{"samples":1,"last":"2026-12-26T10:56:33.74Z","gap":1000000000}}}',1798282593708,NULL);
INSERT INTO "runs" VALUES(8,'E5CN4UT54XHWKEE5OHYX3XP5NB','21268a222ae27f0e947293cdb60999c6225fa8802c99b67f2dfb6544519a3fe1','{"n":15,"kind":"all","method":"prefix","tasks_wanted":60,"double_check":false,"plan_version":1}','aaea5b392ecca1d9233e829c73f4351e',60,0,0,'',0,0.0,'local','running','',NULL,60,0,'{"tasks_done":35,"cpu_seconds":0.5787302720000002,"task_seconds":0.016535150628571433,"seconds_left":0.4067131241321904,"projection":{"count":2335001.1428571427,"low":2194288.1087635667,"high":2484737.6765926946},"resumed_at":"2026-12-26T10:56:33.773Z","tally":{"stretch":35,"behind":false,"parts":[{"tasks":35,"hits":35,"sum":1362084,"squares":57048685418,"cpu_seconds":0.5787302720000002}],"pace":{"origin":"2026-12-26T10:56:33.7766854Z","width":20000000,"slots":[0.0153146,0.015137132,0.013867458000000001,0.024541212,0.0163146,0.015644753,0.0166292,0.031116423999999997,0.01962961,0.0193146,0.012817973,0.01575397,0.03145141,0.02115487,0.018227283,0.011557431,0.015126457999999999,0.018661482,0.031392541999999996,0.012454516,0.022644506000000002,0.022284092999999998,0.01350355,0.020832601,0.026684307,0.019401738,0.0153146,0.022618233,0.0163146,0.011363732,0.011660788],"last":"2026-12-26T10:56:34.395Z","longest":24737663,"tasks":32.77260325680317,"seconds":0.5418702274843975,"squares":0.00952479527423255},"history":{"samples":1,"last":"2026-12-26T10:56:34.027Z","gap":1000000000}}}',1798282593766,NULL);
INSERT INTO "runs" VALUES(9,'NLP33SVFE6XEZDUMTBN65TR3KB','83bd387eafa64635b1eef21d8cfd58225baf2c17712b1c4e9ac58a3f3e60a66a','{"n":9,"kind":"all","method":"prefix","tasks_wanted":8,"double_check":false,"plan_version":1}','9123edbef5c79f3f5a1eea8b0eb3ee03',8,0,0,'',0,0.0,'local','failed','task 5 failed 5 times, last on laptop: out of memory',NULL,0,0,'{"tasks_done":4,"cpu_seconds":0.000100026,"task_seconds":0.0000250065,"seconds_left":0,"tally":{"stretch":4,"behind":false,"parts":[{"tasks":4,"hits":4,"sum":193,"squares":9365,"cpu_seconds":0.000100026}],"pace":{"origin":"0001-01-01T00:00:00Z","width":0,"slots":null,"last":"0001-01-01T00:00:00Z","longest":0,"tasks":0,"seconds":0,"squares":0},"history":{"samples":1,"last":"2026-12-26T10:56:34.533Z","gap":1000000000}}}',1798282594532,NULL);
CREATE TABLE samples (
    run_id     integer NOT NULL REFERENCES runs ON DELETE CASCADE,
    taken_at   integer NOT NULL,
    tasks_done integer NOT NULL,
    projection text NOT NULL,
    PRIMARY KEY (run_id, taken_at)
) STRICT, WITHOUT ROWID;
INSERT INTO "samples" VALUES(1,1798282593060,8,'{"count":724,"low":724,"high":724}');
INSERT INTO "samples" VALUES(1,1798282593138,8,'{"count":724,"low":724,"high":724}');
INSERT INTO "samples" VALUES(2,1798282593214,4,'null');
INSERT INTO "samples" VALUES(3,1798282593305,4,'null');
INSERT INTO "samples" VALUES(4,1798282593361,8,'{"count":500,"low":500,"high":500}');
INSERT INTO "samples" VALUES(5,1798282593520,8,'{"count":896,"low":896,"high":896}');
INSERT INTO "samples" VALUES(5,1798282593522,8,'{"count":896,"low":896,"high":896}');
INSERT INTO "samples" VALUES(5,1798282593612,8,'{"count":96,"low":96,"high":96}');
INSERT INTO "samples" VALUES(6,1798282593696,8,'{"count":64,"low":64,"high":64}');
INSERT INTO "samples" VALUES(7,1798282593740,8,'{"count":352,"low":352,"high":352}');
INSERT INTO "samples" VALUES(8,1798282594027,13,'null');
INSERT INTO "samples" VALUES(9,1798282594533,4,'null');
CREATE TABLE shares (
    run_id      integer NOT NULL REFERENCES runs ON DELETE CASCADE,
    host        text NOT NULL,
    tasks       integer NOT NULL,
    cpu_seconds real NOT NULL,
    PRIMARY KEY (run_id, host)
) STRICT, WITHOUT ROWID;
INSERT INTO "shares" VALUES(1,'laptop',8,0.000163425);
INSERT INTO "shares" VALUES(2,'laptop',4,0.000285473);
INSERT INTO "shares" VALUES(3,'laptop',4,0.000325219);
INSERT INTO "shares" VALUES(4,'laptop',7,0.000658229);
INSERT INTO "shares" VALUES(5,'faulty',7,3.14447999999999941098e-04);
INSERT INTO "shares" VALUES(5,'laptop',1,0.000208307);
INSERT INTO "shares" VALUES(6,'third',8,0.000649443);
INSERT INTO "shares" VALUES(7,'stolen',0,2.71050543121376108501e-20);
INSERT INTO "shares" VALUES(8,'laptop',35,0.578730272);
INSERT INTO "shares" VALUES(9,'laptop',4,0.000100026);
CREATE INDEX runs_by_question ON runs (question);
CREATE INDEX runs_by_state ON runs (state);
CREATE INDEX inbox_by_task ON inbox (run_id, task);
CREATE UNIQUE INDEX answers_count_once ON answers (run_id, task) WHERE verdict = 'accepted';
CREATE INDEX answers_contested ON answers (run_id, task) WHERE verdict IN ('disputed', 'outvoted');
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('goose_db_version',2);
INSERT INTO "sqlite_sequence" VALUES('runs',9);
INSERT INTO "sqlite_sequence" VALUES('inbox',76);
COMMIT;
