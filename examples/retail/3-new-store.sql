INSERT INTO store VALUES ('003', 'city');
