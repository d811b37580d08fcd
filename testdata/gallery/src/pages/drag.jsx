import { DndContext, PointerSensor, closestCenter, useSensor, useSensors } from '@dnd-kit/core';
import { SortableContext, arrayMove, useSortable, verticalListSortingStrategy } from '@dnd-kit/sortable';
import { CSS } from '@dnd-kit/utilities';
import { useEffect, useRef } from 'react';
import Sortable from 'sortablejs';
import { post, usePosted } from '../state.js';

const card = { display: 'flex', gap: 8, border: '1px solid', padding: 8, marginTop: 4, background: 'white' };
const Grip = (props) => <span {...props} className="grip" style={{ cursor: 'grab' }}>⠿</span>;

function Item({ id, hasGrip }) {
  const { attributes, listeners, setNodeRef, transform, transition } = useSortable({ id });
  const style = { ...card, transform: CSS.Transform.toString(transform), transition };
  return (
    <div ref={setNodeRef} style={style} {...(!hasGrip && { ...attributes, ...listeners })}>
      {hasGrip && <Grip {...attributes} {...listeners} />}<span>{id}</span>
    </div>
  );
}

function KitList({ name, initial, hasGrip, activationConstraint }) {
  const [items, setItems] = usePosted(name, initial);
  const sensors = useSensors(useSensor(PointerSensor, { activationConstraint }));
  const moved = ({ active, over }) => over && active.id !== over.id &&
    setItems(arrayMove(items, items.indexOf(active.id), items.indexOf(over.id)));
  return (
    <section>
      <h2>{name}</h2>
      <DndContext sensors={sensors} collisionDetection={closestCenter} onDragEnd={moved}>
        <SortableContext items={items} strategy={verticalListSortingStrategy}>
          {items.map((id) => <Item key={id} id={id} hasGrip={hasGrip} />)}
        </SortableContext>
      </DndContext>
    </section>
  );
}

function PlainList({ name, items, ...options }) {
  const list = useRef();
  useEffect(() => {
    const onSort = () => post(name, [...list.current.children].map((item) => item.lastChild.textContent));
    const sortable = Sortable.create(list.current, { animation: 150, onSort, ...options });
    return () => sortable.destroy();
  }, []);
  return (
    <section>
      <h2>{name}</h2>
      <div ref={list}>
        {items.map((id) => <div key={id} style={card}>{options.handle && <Grip />}<span>{id}</span></div>)}
      </div>
    </section>
  );
}

export default function Page() {
  return (
    <div style={{ display: 'grid', gridTemplateColumns: 'repeat(auto-fit, minmax(180px, 1fr))', gap: 20 }}>
      <KitList name="chores" initial={['Wash', 'Dry', 'Fold']} />
      <KitList name="courses" initial={['Soup', 'Fish', 'Cake']} hasGrip />
      <KitList name="songs" initial={['Intro', 'Verse', 'Coda']} activationConstraint={{ delay: 250, tolerance: 5 }} />
      <PlainList name="metals" items={['Gold', 'Iron', 'Zinc']} />
      <PlainList name="trees" items={['Ash', 'Elm', 'Oak']} handle=".grip" />
      <PlainList name="birds" items={['Crow', 'Lark', 'Wren']} delay={250} />
      <PlainList name="todo" items={['Plan', 'Build']} group="board" />
      <PlainList name="done" items={['Sketch']} group="board" />
    </div>
  );
}
