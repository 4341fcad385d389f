from claimwatch.warehouse.overlap import one_ahead


def test_items_come_in_order():
    assert list(one_ahead(iter(range(5)))) == [0, 1, 2, 3, 4]
