UPDATE price SET price = 3.80 WHERE item = 'tea';
UPDATE orders SET store_id = '002' WHERE order_id = 10;
